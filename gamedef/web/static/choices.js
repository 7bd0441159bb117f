// The question that a player is asked, with a button for each answer that is not on the board.

import { formatMove } from "./builder.js";
import { isHinted, isOnTable, offerOf, takesWord } from "./clicks.js";
import { button, buttonRow, fill, h, icon, spaced } from "./dom.js";
import { face, offerAttributes } from "./faces.js";
import { drawable } from "./panels.js";

const MAX_UNFILTERED = 30; // more choices than this get a search box
const MAX_BUTTONS = 120;
const MAX_WHOLE = 8;
const MAX_EXPLAINED = 3; // more actions with buttons than this are only named, so that all stay in view

export function choices(page) {
  const { scene, builder } = page;
  const { groups, cellGroups } = builder;
  const [onBoard] = cellGroups;
  // An action that is played on the board gets a button only if there are several such, or it is the only move.
  const isOnlyMove = builder.candidates.length === 1 && !builder.started && !groups[0].selection;
  const needsButton = (group) => group !== onBoard || cellGroups.length > 1 || isOnlyMove;
  const actions = groups.filter((group) => !takesWord(group) && needsButton(group));
  const only = groups.length === 1 && groups[0];
  const question = only?.parameter?.question ?? (builder.started ? "In which way?" : scene.question);
  const chips = builder.chosen.map((each, index) => chip(page, each, index));
  const isPlayedOnBoard = onBoard && !needsButton(onBoard);
  const advice = isPlayedOnBoard && !only ? `${onBoard.parameter.question} Choose a lit cell.` : "Choose a lit cell.";
  const asked = h("strong", { class: "question" }, question);
  const isByCards = groups.some((group) => takesWord(group) && group.words.size && isOnTable(page, group));
  const where = builder.cells.size ? advice : isByCards && "Choose a lit card.";
  const confirmed = groups.filter(({ selection }) => selection && (only || selection.whole || selection.items.length));
  const explained = isPlayedOnBoard ? onBoard : only && takesWord(only) && only;
  return [
    h("p", { class: "instruction" }, chips, asked, where && h("small", {}, where)),
    explained?.about && h("p", { class: "muted about" }, explained.about),
    groups.filter(takesWord).map((group) => wordButtons(page, group, !only)),
    actions.length > 0 && h("div", { class: "actions" }, actions.map((group) => actionButton(page, group))),
    confirmed.map((group) => confirmation(page, group, !only)),
  ];
}

// An item's chip takes it back. Cards and buttons show what is chosen by themselves, and a chip would shift them.
function chip(page, chosen, index) {
  const { word, parameter } = chosen;
  const text = parameter.looks.get(word)?.printed?.title ?? spaced(word);
  if (!page.builder.items.includes(chosen)) return h("span", { class: "chip" }, text);
  const attributes = { class: "chip", "aria-label": `Unchoose ${text}` };
  return parameter.cell && button(`chip ${index}`, () => page.unchoose([chosen]), attributes, text, icon("close"));
}

// With `titled`, the button is one of several, and names its action.
function confirmation(page, { action, selection: { items, sizes, whole } }, titled) {
  const [least, most] = [sizes[0], sizes.at(-1)];
  const isRange = sizes.length > 2 && most - least === sizes.length - 1;
  const wanted = isRange ? `${least} to ${most}` : sizes.join(" or ");
  const isForced = whole && !items.length && most > 0 && sizes.length === 1;
  const text = isForced ? spaced(whole.text) : whole && !items.length ? "Choose none" : "Confirm";
  const hinted = whole && whole.text === page.hintedMove?.text;
  const attributes = { class: ["choice confirm", !titled && "primary", hinted && "hinted"], disabled: !whole };
  const label = titled && !isForced ? `${spaced(action)}: ${text.toLowerCase()}` : text;
  const confirm = button(`confirm ${action}`, (event) => page.play(whole.text, event), attributes, label);
  const count = !titled && !isForced && h("span", { class: "muted" }, `Choose ${wanted}: ${items.length} chosen`);
  return h("div", { class: ["confirmation", !titled && "alone"] }, buttonRow(confirm, count));
}

function actionButton(page, { action, about, moves }) {
  const label = moves.length === 1 ? spaced(formatMove(action, moves[0].words)) : `${spaced(action)}…`;
  const classes = ["choice action", isHinted(page, action) && "hinted"];
  const attributes = { class: classes, "data-action": action, title: about || null };
  const onclick = (event) => page.click({ action }, event);
  return button(`action ${action}`, onclick, attributes, h("strong", {}, label), about && h("small", {}, about));
}

// With `titled`, the buttons are one of several kinds, and get a heading of their own.
function wordButtons(page, group, titled) {
  const { action, about, parameter, selection } = group;
  const words = isOnTable(page, group) ? [] : [...(selection?.pool.keys() ?? group.words)];
  const lookOf = (each) => each.parameter.looks.get(each.word) ?? { kind: "word", text: each.word };
  const choice = (word, copy, copies) => {
    const [offer, key] = [offerOf(page, group, word, copy, copies), `word ${action} ${word}${copy ? ` ${copy}` : ""}`];
    const decided = selection ? [{ word, parameter }] : page.builder.decidedBy(group, word);
    const looks = decided.map(lookOf);
    if (looks[0].printed) return face(key, looks[0], [{ ...offer, isSoleAction: true }], "choice");
    const isPictured = looks.every(({ kind }) => kind !== "word");
    // What must follow is left off a long list, where it would hide the choice itself.
    const shown = words.length > MAX_WHOLE ? 1 : looks.length;
    const attributes = {
      ...offerAttributes(offer, "choice", isPictured && shown === 1 && "pictured"),
      "aria-label": spaced(formatMove(action, decided.slice(0, shown).map((each) => each.word))),
      title: isPictured && looks[0].text,
    };
    return button(key, offer.press, attributes, looks.slice(0, shown).map(drawable));
  };
  const buttons = (word) => {
    const copies = selection?.pool.get(word);
    return copies ? Array.from({ length: copies }, (_, copy) => choice(word, copy, copies)) : choice(word);
  };
  const list = h("div", { class: words.length > MAX_UNFILTERED ? "words many" : "words" });
  const show = (search) => {
    const typed = search.trim().toLowerCase();
    const found = words.filter((word) => [word, spaced(word)].some((text) => text.toLowerCase().includes(typed)));
    found.sort((a, b) => (b.toLowerCase() === typed) - (a.toLowerCase() === typed));
    const more = found.length - MAX_BUTTONS;
    const note = more > 0 ? `and ${more.toLocaleString("en")} more: type to find them` : !found.length && "None fits.";
    fill(list, found.slice(0, MAX_BUTTONS).map(buttons), note && h("small", {}, note));
  };
  const search = (selection && page.searches.get(action)) || ""; // it outlasts the click on each item
  show(search);
  const filter = {
    type: "search",
    class: "choice",
    "data-key": `filter ${action}`,
    "aria-label": "Find a choice",
    placeholder: `Find among ${words.length.toLocaleString("en")}`,
    value: search,
    oninput: ({ target }) => (page.searches.set(action, target.value), show(target.value)),
    onkeydown: (event) => {
      if (event.key !== "Enter" || !event.target.value) return;
      event.preventDefault();
      list.querySelector("button")?.click();
    },
  };
  const isTerse = page.builder.groups.filter(takesWord).length > MAX_EXPLAINED && words.length > 0;
  const prefix = `${spaced(action)}: `; // a default question begins so
  const question = parameter.question.slice(parameter.question.toLowerCase().startsWith(prefix) ? prefix.length : 0);
  const heading = { class: "heading", title: isTerse && `${parameter.question} ${about}` };
  return h(
    "div",
    { class: ["group", isTerse && "terse"], role: "group", "aria-label": spaced(action) },
    titled && h("p", heading, h("strong", {}, spaced(action)), !isTerse && [": ", question]),
    titled && !isTerse && about && h("p", { class: "muted about" }, about),
    words.length > MAX_UNFILTERED && h("input", filter),
    words.length > 0 && list,
  );
}
