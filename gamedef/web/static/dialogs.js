// A table's rules, links and confirmations.

import { button, dialog, h, ornament, sentence, spaced } from "./dom.js";

const KEYS = [
  ["Tab", "go to the board, or to a button"],
  ["← → ↑ ↓", "go from one lit cell to another"],
  ["Enter", "choose"],
  ["Esc", "take back a click"],
  ["U, H", "undo; hint"],
  ["[ ]", "step through the moves"],
];

function terms(title, pairs) {
  const pair = ([term, meaning]) => [h("dt", {}, term), h("dd", {}, sentence(meaning))];
  return pairs.length > 0 && [h("h3", {}, title), h("dl", { class: "terms" }, pairs.map(pair))];
}

export function showRules({ title, rules }) {
  const named = (things) => Object.entries(things).map(([name, value]) => [spaced(name), String(value)]);
  dialog(
    title,
    rules.about.split("\n").map((paragraph) => paragraph && h("p", {}, sentence(paragraph))),
    terms("Moves", named(rules.actions)),
    rules.ends.length > 0 && [
      h("h3", {}, "How it can end"),
      h(
        "ul",
        {},
        rules.ends.map((end) => h("li", {}, end)),
      ),
    ],
    terms("Options", named(rules.options)),
    terms("Keys", KEYS),
  );
}

export function showLinks(scene) {
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  const base = (isLocal && scene.address) || location.origin;
  const entry = ({ player, token }) => {
    const seat = scene.seats.find(({ name }) => name === player);
    const label = player || "onlookers";
    const field = h("input", { readonly: true, value: `${base}/table/${token}`, "aria-label": `Link for ${label}` });
    const copy = async ({ currentTarget }) => {
      field.select();
      // There is no `clipboard` on plain HTTP from another machine.
      const copied = await (navigator.clipboard?.writeText(field.value).then(
        () => true,
        () => false,
      ) ?? document.execCommand("copy"));
      if (copied) currentTarget.textContent = "Copied";
    };
    const open = { class: "button", href: `/table/${token}`, target: "_blank", rel: "noopener", "data-link": label };
    return h(
      "li",
      {},
      h("strong", { class: "player" }, seat && ornament(seat.piece), label),
      field,
      button(`copy ${label}`, copy, {}, "Copy"),
      h("a", open, "Open"),
    );
  };
  const warning = "These links work on this machine only. For others, run `gamedef serve --host 0.0.0.0`.";
  dialog(
    scene.role === "host" ? "Give each player their link" : "Let others look on",
    h(
      "p",
      {},
      scene.role === "host"
        ? "Whoever has a link plays that seat, and sees its secrets."
        : "Onlookers see no secrets, and cannot move.",
    ),
    h("ul", { class: "links" }, scene.links.map(entry)),
    isLocal && !scene.address && h("p", { class: "quiet" }, sentence(warning)),
  );
}

export function confirmRestart(restart) {
  const box = dialog(
    "Start again?",
    h("p", {}, "The game so far is kept among the saved games of whoever runs the server."),
    h(
      "p",
      { class: "buttons" },
      button("play on", () => box.close(), {}, "Play on"),
      button("start again", () => (box.close(), restart()), { class: "primary" }, "Start again"),
    ),
  );
}
