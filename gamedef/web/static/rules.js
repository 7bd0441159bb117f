// The rulebook, which both pages show.

import { dialog, h, spaced, withCode } from "./dom.js";

// `sections` is a list of {title, paragraphs, items}, and an item is [term, text].
export function showRules(title, sections) {
  const item = ([term, text]) => [h("dt", {}, spaced(term)), h("dd", {}, withCode(text))];
  const section = ({ title, paragraphs, items }) =>
    h(
      "section",
      {},
      title && h("h3", {}, title),
      paragraphs.map((paragraph) => h("p", {}, withCode(paragraph))),
      items.length > 0 && h("dl", { class: "terms" }, items.map(item)),
    );
  dialog(title, sections.map(section)).classList.add("rulebook");
}
