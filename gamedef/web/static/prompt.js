// The prompt: the panel that says whose turn it is and what is asked of them, with any notes for them.

import { parseMove } from "./builder.js";
import { choices } from "./choices.js";
import { isRepeat } from "./clicks.js";
import { button, buttonRow, decorativeSvg, h, icon, listed, spaced } from "./dom.js";
import { notes } from "./notes.js";
import { drawable } from "./panels.js";

// The seats that the prompt is about. While several players pick at once, this link's own comes first, then people.
function awaited({ seats, to_move, yet_to_pick, held, viewer, moves, handover }) {
  const named = (names) => seats.filter(({ name }) => names.includes(name));
  if (moves.length || handover) return named([handover ?? viewer]);
  const people = named(yet_to_pick).filter(({ name, who }) => who === "human" && !held.includes(name));
  return people.length ? people : named([to_move]);
}

export function headline(scene) {
  if (scene.step < scene.latest) return scene.step ? `After move ${scene.step} of ${scene.latest}` : "At the start";
  if (scene.fault) return "The rules went wrong";
  if (scene.outcome) return scene.verdict;
  const seats = awaited(scene);
  if (!seats.length) return "Chance decides…";
  const names = listed(seats.map(({ name }) => name));
  if (scene.handover) return `Pass the screen to ${names}`;
  if (scene.moves.length) return scene.held.length === 1 ? "Your move" : `${names} to move`;
  return seats[0].who === "human" ? `Waiting for ${names}` : `${names} is thinking…`;
}

// In a verdict, who won stands out from "Game over:" and the name of the ending.
function stressed(text) {
  const [, lead, result, ending] = text.match(/^(Game over:)(.*?)(\(.*\)\.)?$/) ?? [];
  return lead ? [h("small", {}, lead), result, ending && h("small", {}, ending)] : text;
}

// `page` is the state and the commands of the table page, from table.js.
export function promptFor(page) {
  const { scene, builder } = page;
  const isLive = scene.step === scene.latest;
  const featured = isLive && (scene.outcome ? scene.seats.find((seat) => seat.winner) : awaited(scene)[0]);
  const mayHint = builder.candidates.length > 0 && !page.awaitingHint;
  const tool = (name, label, disabled, key) =>
    button(
      name,
      page[name],
      { disabled, title: `${label} (${key})`, "aria-label": label, "aria-keyshortcuts": key },
      icon(name),
      h("span", {}, label),
    );
  return [
    h("header", {}, featured && decorativeSvg(featured.piece), h("h2", {}, stressed(headline(scene)))),
    h("div", { class: "notes" }, notes(page)),
    h(
      "div",
      { class: "controls" },
      isLive && scene.why && h("p", { class: "why" }, scene.why),
      isLive ? controls(page) : primaryButton("now", () => page.goTo(scene.latest), "Back to the game"),
    ),
    scene.held.length > 0 &&
      h(
        "footer",
        {},
        builder.started && button("back", page.back, { class: "back", title: "Esc" }, icon("previous"), "Back"),
        tool("undo", "Undo", !scene.may.undo || !isLive, "U"),
        !scene.outcome && tool("hint", page.awaitingHint ? "Thinking…" : "Hint", !mayHint, "H"),
      ),
  ];
}

const primaryButton = (key, onclick, text) => buttonRow(button(key, onclick, { class: "primary choice" }, text));

function controls(page) {
  const { scene, builder } = page;
  if (scene.handover) {
    const claim = (event) => page.claim(scene.handover, event);
    const warning = h("p", { class: "muted" }, "The others should look away.");
    return [warning, primaryButton("claim", claim, `I am ${spaced(scene.handover)}: show my view`)];
  }
  if (scene.outcome) return afterTheEnd(page);
  if (scene.role === "host") return primaryButton("invite", page.share, "Give out the links");
  if (!scene.held.length) {
    return h("p", { class: "muted" }, scene.people.length > 0 && "A bot plays for you now. ", "You are looking on.");
  }
  if (builder.candidates.length) return choices(page);
  return scene.picked && ownPick(scene.picked);
}

function afterTheEnd({ scene, reveal, restart, share }) {
  const buttons = [
    scene.may.reveal && !scene.revealed && ["reveal", reveal, "Show what was hidden"],
    scene.may.restart && ["again", restart, "Play again"],
    scene.role === "host" && ["invite", share, "Give out the links"],
  ].filter(Boolean);
  // A double click on one button must not fall on the next, which takes its place.
  const shown = ([key, command, text], index) =>
    button(key, (event) => isRepeat(event) || command(), { class: ["choice", !index && "primary"] }, text);
  return buttons.length > 0 && buttonRow(buttons.map(shown));
}

function ownPick({ move, things }) {
  const action = h("strong", {}, spaced(parseMove(move).action));
  return h("p", { class: "picked" }, "You chose:", action, things.map(drawable));
}
