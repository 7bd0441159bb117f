// The card that says what is going on, and has a button for each choice that is not on the board.

import { button, fill, h, icon, ornament, sentence, spaced } from "./dom.js";
import { thing } from "./panels.js";

const FILTER_FROM = 30;
const MOST_BUTTONS = 120;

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

// `page` has the state of the page and its commands.
export function promptFor(page) {
  const { scene, builder } = page;
  const isLive = scene.step === scene.latest;
  const face = isLive && scene.seats.find((seat) => (scene.outcome ? seat.winner : seat.name === scene.to_move));
  const tool = (name, label, off, key) =>
    button(name, page[name], { off, title: `${label} (${key})`, "aria-keyshortcuts": key }, icon(name), label);
  return [
    h(
      "header",
      {},
      face && ornament(face.piece),
      h("h2", {}, headline(scene)),
      isLive && scene.phase && h("span", { class: "phase" }, spaced(scene.phase)),
    ),
    isLive
      ? task(page)
      : h(
          "p",
          { class: "buttons" },
          primary("now", () => page.goTo(scene.latest), "Back to the game"),
        ),
    messages(page),
    scene.held.length > 0 &&
      h(
        "footer",
        {},
        builder.begun && button("back", page.back, { class: "back", title: "Esc" }, icon("previous"), "Back"),
        tool("undo", "Undo", !scene.may.undo || !isLive, "U"),
        tool("hint", page.hinting ? "Thinking…" : "Hint", !builder.candidates.length || page.hinting, "H"),
      ),
  ];
}

const primary = (key, onclick, text) => button(key, onclick, { class: "primary choice" }, text);

function task(page) {
  const { scene, builder } = page;
  if (scene.handover) {
    const claim = primary(
      "claim",
      (event) => page.claim(scene.handover, event),
      `I am ${scene.handover}: show my view`,
    );
    return [h("p", { class: "quiet" }, "The others should look away."), h("p", { class: "buttons" }, claim)];
  }
  if (scene.role === "host") return h("p", { class: "buttons" }, primary("invite", page.share, "Give out the links"));
  if (scene.outcome && scene.may.restart)
    return h("p", { class: "buttons" }, primary("again", page.restart, "Play again"));
  if (!scene.held.length) return h("p", { class: "quiet" }, "You are looking on.");
  if (!builder.candidates.length) return null;
  const [onBoard, rival] = builder.groups.filter((group) => group.parameter?.cell);
  const isPlain = (group) => !group.parameter || group.parameter.cell;
  // An action that is played on the board has a button only to pick it out from others, or to play the only move.
  const plain = builder.groups.filter(
    (group) => isPlain(group) && (group !== onBoard || rival || builder.candidates.length === 1),
  );
  return [
    onBoard && h("p", { class: "instruction" }, soFar(builder, onBoard), h("span", {}, "Choose a lit cell.")),
    onBoard?.about && !plain.includes(onBoard) && h("p", { class: "quiet about" }, onBoard.about),
    builder.groups.filter((group) => !isPlain(group)).map((group) => wordButtons(page, group)),
    plain.length > 0 &&
      h(
        "div",
        { class: "actions" },
        plain.map((group) => actionButton(page, group)),
      ),
  ];
}

// The move as far as it is known, with a blank for what is asked next.
function soFar(builder, { action, parameter }) {
  const chips = builder.chosen.map(({ word }) => h("span", { class: "chip" }, word));
  const blank = h("span", { class: "chip blank" }, parameter.name.length > 1 ? spaced(parameter.name) : "?");
  return h("span", { class: "so-far" }, h("strong", {}, spaced(action)), chips, blank);
}

function isHinted({ hinted, builder }, action, word) {
  const [hintedAction, ...words] = hinted?.split(" ") ?? [];
  const onTheWay = builder.chosen.every((chosen, at) => chosen.word === words[at]);
  return action === hintedAction && onTheWay && (!word || word === words[builder.chosen.length]);
}

function actionButton(page, { action, about, moves }) {
  const label = moves.length === 1 ? [spaced(action), ...moves[0].words].join(" ") : `${spaced(action)}…`;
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
      class: ["choice", look.kind !== "word" && "drawn", isHinted(page, action, word) && "hinted"],
      "data-action": action,
      "data-choice": word,
      "aria-label": `${spaced(action)} ${word}`,
      title: look.kind !== "word" && look.text,
    };
    const onclick = (event) => page.click({ action, word }, event);
    return button(`word ${action} ${word}`, onclick, attributes, thing(look));
  };
  const list = h("div", { class: words.length > FILTER_FROM ? "words many" : "words" });
  const show = (typed) => {
    const found = words.filter((word) => word.toLowerCase().includes(typed));
    found.sort((a, b) => (b.toLowerCase() === typed) - (a.toLowerCase() === typed));
    const more = found.length - MOST_BUTTONS;
    const note = more > 0 ? `and ${more.toLocaleString("en")} more: type to find them` : !found.length && "None fits.";
    fill(list, found.slice(0, MOST_BUTTONS).map(choice), note && h("small", {}, note));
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
    h("p", { class: "instruction" }, soFar(page.builder, group)),
    about && h("p", { class: "quiet about" }, about),
    words.length > FILTER_FROM && h("input", filter),
    list,
  );
}

function messages(page) {
  const { scene, hinted } = page;
  const note = (kind, text, ...buttons) => h("div", { class: `note ${kind}` }, h("span", {}, sentence(text)), buttons);
  const dismiss = button("dismiss", page.dismiss, { class: "plain", "aria-label": "Dismiss" }, icon("close"));
  return [
    scene.proposal && proposal(page, note),
    hinted &&
      note(
        "hint",
        `Try \`${hinted}\``,
        button("play hint", (event) => page.play(hinted, event), {}, "Play it"),
      ),
    page.message && note("message", page.message),
    scene.remark && note("remark", scene.remark),
    scene.notice && scene.notice !== page.dismissed && note("notice", scene.notice, dismiss),
  ];
}

function proposal({ scene, answer }, note) {
  const { what, by, waiting } = scene.proposal;
  const wish = what === "undo" ? "to take back their last move" : "to start again";
  const reply = (key, agree, text) => button(key, () => answer(agree), {}, text);
  if (scene.held.some((player) => waiting.includes(player))) {
    return note("proposal", `${by} asks ${wish}.`, reply("agree", true, "Agree"), reply("refuse", false, "Refuse"));
  }
  const withdraw = scene.held.includes(by) && reply("withdraw", false, "Withdraw");
  return note("proposal", `${by} asks ${wish}. Waiting for ${waiting.join(", ")}.`, withdraw);
}
