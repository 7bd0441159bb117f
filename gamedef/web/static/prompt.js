// The prompt: the panel that says whose turn it is, and has a button for each choice that is not on the board.

import { formatMove } from "./builder.js";
import { button, buttonRow, decorativeSvg, fill, h, icon, spaced, withCode } from "./dom.js";
import { drawable } from "./panels.js";

const MAX_UNFILTERED = 30; // more choices than this get a search box
const MAX_BUTTONS = 120;

export function headline(scene) {
  const { to_move: player, held } = scene;
  if (scene.step < scene.latest) return scene.step ? `After move ${scene.step} of ${scene.latest}` : "At the start";
  if (scene.fault) return "The rules went wrong";
  if (scene.outcome) return scene.outcome;
  if (!player) return "Chance decides…";
  if (scene.handover) return `Pass the screen to ${player}`;
  if (held.includes(player)) return held.length === 1 ? "Your move" : `${player} to move`;
  return scene.seats.find(({ name }) => name === player).who === "human"
    ? `Waiting for ${player}`
    : `${player} is thinking…`;
}

// `page` is the state and the commands of the table page, from table.js.
export function promptFor(page) {
  const { scene, builder } = page;
  const isLive = scene.step === scene.latest;
  const featured = isLive && scene.seats.find((seat) => (scene.outcome ? seat.winner : seat.name === scene.to_move));
  const tool = (name, label, disabled, key) =>
    button(name, page[name], { disabled, title: `${label} (${key})`, "aria-keyshortcuts": key }, icon(name), label);
  return [
    h(
      "header",
      {},
      featured && decorativeSvg(featured.piece),
      h("h2", {}, headline(scene)),
      isLive && scene.phase && h("span", { class: "phase" }, spaced(scene.phase)),
    ),
    isLive ? controls(page) : primaryButton("now", () => page.goTo(scene.latest), "Back to the game"),
    messages(page),
    scene.held.length > 0 &&
      h(
        "footer",
        {},
        builder.started && button("back", page.back, { class: "back", title: "Esc" }, icon("previous"), "Back"),
        tool("undo", "Undo", !scene.may.undo || !isLive, "U"),
        tool("hint", page.awaitingHint ? "Thinking…" : "Hint", !builder.candidates.length || page.awaitingHint, "H"),
      ),
  ];
}

const primaryButton = (key, onclick, text) => buttonRow(button(key, onclick, { class: "primary choice" }, text));

function controls(page) {
  const { scene, builder } = page;
  if (scene.handover) {
    const claim = (event) => page.claim(scene.handover, event);
    const warning = h("p", { class: "muted" }, "The others should look away.");
    return [warning, primaryButton("claim", claim, `I am ${scene.handover}: show my view`)];
  }
  if (scene.role === "host") return primaryButton("invite", page.share, "Give out the links");
  if (scene.outcome && scene.may.restart) return primaryButton("again", page.restart, "Play again");
  if (!scene.held.length) return h("p", { class: "muted" }, "You are looking on.");
  if (!builder.candidates.length) return null;
  const [onBoard] = builder.cellGroups;
  const takesWord = (group) => group.parameter && !group.parameter.cell;
  // An action that is played on the board gets a button only if there are several such, or it is the only move.
  const needsButton = (group) => group !== onBoard || builder.cellGroups.length > 1 || builder.candidates.length === 1;
  const actions = builder.groups.filter((group) => !takesWord(group) && needsButton(group));
  const actionButtons = actions.map((group) => actionButton(page, group));
  return [
    onBoard && h("p", { class: "instruction" }, moveSoFar(builder, onBoard), h("span", {}, "Choose a lit cell.")),
    onBoard?.about && !needsButton(onBoard) && h("p", { class: "muted about" }, onBoard.about),
    builder.groups.filter(takesWord).map((group) => wordButtons(page, group)),
    actions.length > 0 && h("div", { class: "actions" }, actionButtons),
  ];
}

// The move as far as it is known, with a blank for what is asked next.
function moveSoFar(builder, { action, parameter }) {
  const chips = builder.chosen.map(({ word }) => h("span", { class: "chip" }, word));
  const blank = h("span", { class: "chip blank" }, parameter.name.length > 1 ? spaced(parameter.name) : "?");
  return h("span", { class: "so-far" }, h("strong", {}, spaced(action)), chips, blank);
}

// Whether a button is the next click towards the hinted move.
function isHinted({ hintedMove, builder }, action, word) {
  if (action !== hintedMove?.action) return false;
  const agrees = builder.chosen.every((chosen, index) => chosen.word === hintedMove.words[index]);
  return agrees && (!word || word === hintedMove.words[builder.chosen.length]);
}

function actionButton(page, { action, about, moves }) {
  const label = moves.length === 1 ? formatMove(spaced(action), moves[0].words) : `${spaced(action)}…`;
  const attributes = { class: ["choice action", isHinted(page, action) && "hinted"], "data-action": action };
  const onclick = (event) => page.click({ action }, event);
  return button(`action ${action}`, onclick, attributes, h("strong", {}, label), about && h("small", {}, about));
}

function wordButtons(page, group) {
  const { action, about, parameter } = group;
  const words = [...group.words];
  const choice = (word) => {
    const look = parameter.looks.get(word) ?? { kind: "word", text: spaced(word) };
    const attributes = {
      class: ["choice", look.kind !== "word" && "pictured", isHinted(page, action, word) && "hinted"],
      "data-action": action,
      "data-choice": word,
      "aria-label": `${spaced(action)} ${word}`,
      title: look.kind !== "word" && look.text,
    };
    const onclick = (event) => page.click({ action, word }, event);
    return button(`word ${action} ${word}`, onclick, attributes, drawable(look));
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
    "aria-label": `Find a ${parameter.name}`,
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
    h("p", { class: "instruction" }, moveSoFar(page.builder, group)),
    about && h("p", { class: "muted about" }, about),
    words.length > MAX_UNFILTERED && h("input", filter),
    list,
  );
}

function messages(page) {
  const { scene, hintedMove } = page;
  const note = (kind, text, ...buttons) => h("div", { class: `note ${kind}` }, h("span", {}, withCode(text)), buttons);
  const dismiss = button("dismiss", page.dismiss, { class: "plain", "aria-label": "Dismiss" }, icon("close"));
  const playHint = button("play hint", (event) => page.play(hintedMove.text, event), {}, "Play it");
  return [
    scene.proposal && proposal(page, note),
    hintedMove && note("hint", `Try \`${hintedMove.text}\``, playHint),
    page.message && note("message", page.message),
    scene.remark && note("remark", scene.remark),
    scene.notice && scene.notice !== page.dismissedNotice && note("notice", scene.notice, dismiss),
  ];
}

// A player's request to undo or to start again, which the others must agree to.
function proposal({ scene, answer }, note) {
  const { what, by, waiting } = scene.proposal;
  const request = what === "undo" ? "to take back their last move" : "to start again";
  const reply = (key, agree, text) => button(key, () => answer(agree), {}, text);
  if (scene.held.some((player) => waiting.includes(player))) {
    return note("proposal", `${by} asks ${request}.`, reply("agree", true, "Agree"), reply("refuse", false, "Refuse"));
  }
  const withdraw = scene.held.includes(by) && reply("withdraw", false, "Withdraw");
  return note("proposal", `${by} asks ${request}. Waiting for ${waiting.join(", ")}.`, withdraw);
}
