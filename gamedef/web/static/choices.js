// The question that a player is asked, with a button for each answer that is not on the board.

import { formatMove } from "./builder.js";
import { button, fill, h, spaced } from "./dom.js";
import { drawable } from "./panels.js";

const MAX_UNFILTERED = 30; // more choices than this get a search box
const MAX_BUTTONS = 120;
const MAX_WHOLE = 8;

export function choices(page) {
  const { scene, builder } = page;
  const { groups, cellGroups } = builder;
  const [onBoard] = cellGroups;
  const takesWord = (group) => group.parameter && !group.parameter.cell;
  // An action that is played on the board gets a button only if there are several such, or it is the only move.
  const isOnlyMove = builder.candidates.length === 1 && !builder.started;
  const needsButton = (group) => group !== onBoard || cellGroups.length > 1 || isOnlyMove;
  const actions = groups.filter((group) => !takesWord(group) && needsButton(group));
  const only = groups.length === 1 && groups[0];
  const question = only?.parameter?.question ?? (builder.started ? "In which way?" : scene.question);
  const chips = builder.chosen.map(({ word }) => h("span", { class: "chip" }, spaced(word)));
  const isPlayedOnBoard = onBoard && !needsButton(onBoard);
  const advice = isPlayedOnBoard && !only ? `${onBoard.parameter.question} Choose a lit cell.` : "Choose a lit cell.";
  const asked = h("strong", { class: "question" }, question);
  const explained = isPlayedOnBoard ? onBoard : only && takesWord(only) && only;
  return [
    h("p", { class: "instruction" }, chips, asked, onBoard && h("small", {}, advice)),
    explained?.about && h("p", { class: "muted about" }, explained.about),
    groups.filter(takesWord).map((group) => wordButtons(page, group, !only)),
    actions.length > 0 && h("div", { class: "actions" }, actions.map((group) => actionButton(page, group))),
  ];
}

// Whether a button is the next click towards the hinted move.
function isHinted({ hintedMove, builder }, action, word) {
  if (action !== hintedMove?.action) return false;
  const agrees = builder.chosen.every((chosen, index) => chosen.word === hintedMove.words[index]);
  return agrees && (!word || word === hintedMove.words[builder.chosen.length]);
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
  const { action, about, parameter } = group;
  const words = [...group.words];
  const choice = (word) => {
    const decided = page.builder.decidedBy(group, word);
    const looks = decided.map((each) => each.parameter.looks.get(each.word) ?? { kind: "word", text: each.word });
    const isPictured = looks.every(({ kind }) => kind !== "word");
    // What must follow is left off a long list, where it would hide the choice itself.
    const shown = words.length > MAX_WHOLE ? 1 : looks.length;
    const attributes = {
      class: ["choice", isPictured && shown === 1 && "pictured", isHinted(page, action, word) && "hinted"],
      "data-action": action,
      "data-choice": word,
      "aria-label": spaced(formatMove(action, decided.slice(0, shown).map((each) => each.word))),
      title: isPictured && looks[0].text,
    };
    const onclick = (event) => page.click({ action, word }, event);
    return button(`word ${action} ${word}`, onclick, attributes, looks.slice(0, shown).map(drawable));
  };
  const list = h("div", { class: words.length > MAX_UNFILTERED ? "words many" : "words" });
  const show = (typed) => {
    const found = words.filter((word) => word.toLowerCase().includes(typed));
    found.sort((a, b) => (b.toLowerCase() === typed) - (a.toLowerCase() === typed));
    const more = found.length - MAX_BUTTONS;
    const note = more > 0 ? `and ${more.toLocaleString("en")} more: type to find them` : !found.length && "None fits.";
    fill(list, found.slice(0, MAX_BUTTONS).map(choice), note && h("small", {}, note));
  };
  show("");
  const filter = {
    type: "search",
    class: "choice",
    "data-key": `filter ${action}`,
    "aria-label": "Find a choice",
    placeholder: `Find among ${words.length.toLocaleString("en")}`,
    oninput: ({ target }) => show(target.value.trim().toLowerCase()),
    onkeydown: (event) => {
      if (event.key !== "Enter" || !event.target.value) return;
      event.preventDefault();
      list.querySelector("button")?.click();
    },
  };
  return h(
    "div",
    { class: "group", role: "group", "aria-label": spaced(action) },
    titled && h("p", { class: "heading" }, h("strong", {}, spaced(action)), ": ", parameter.question),
    titled && about && h("p", { class: "muted about" }, about),
    words.length > MAX_UNFILTERED && h("input", filter),
    list,
  );
}
