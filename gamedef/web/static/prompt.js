// The prompt: the panel that says whose turn it is and what is asked of them, with any notes for them.

import { choices } from "./choices.js";
import { button, buttonRow, decorativeSvg, h, icon, spaced, withCode } from "./dom.js";

export function headline(scene) {
  const { to_move: player, held } = scene;
  const name = spaced(player ?? "");
  if (scene.step < scene.latest) return scene.step ? `After move ${scene.step} of ${scene.latest}` : "At the start";
  if (scene.fault) return "The rules went wrong";
  if (scene.outcome) return scene.verdict;
  if (!player) return "Chance decides…";
  if (scene.handover) return `Pass the screen to ${name}`;
  if (held.includes(player)) return held.length === 1 ? "Your move" : `${name} to move`;
  const isHuman = scene.seats.find((seat) => seat.name === player).who === "human";
  return isHuman ? `Waiting for ${name}` : `${name} is thinking…`;
}

// `page` is the state and the commands of the table page, from table.js.
export function promptFor(page) {
  const { scene, builder } = page;
  const isLive = scene.step === scene.latest;
  const featured = isLive && scene.seats.find((seat) => (scene.outcome ? seat.winner : seat.name === scene.to_move));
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
    h(
      "header",
      {},
      featured && decorativeSvg(featured.piece),
      h("h2", {}, headline(scene)),
    ),
    h("div", { class: "notes" }, messages(page)),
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
  if (scene.role === "host") return primaryButton("invite", page.share, "Give out the links");
  if (scene.outcome && scene.may.restart) return primaryButton("again", page.restart, "Play again");
  if (!scene.held.length) return h("p", { class: "muted" }, "You are looking on.");
  return builder.candidates.length > 0 && choices(page);
}

function messages(page) {
  const { scene, hintedMove } = page;
  const note = (kind, text, ...buttons) => h("div", { class: ["note", kind] }, h("span", {}, withCode(text)), buttons);
  const dismiss = button("dismiss", page.dismiss, { class: "plain", "aria-label": "Dismiss" }, icon("close"));
  const playHint = button("play hint", (event) => page.play(hintedMove.text, event), {}, "Play it");
  return [
    scene.proposal && proposal(page, note),
    hintedMove && note("hint", `Try: ${spaced(hintedMove.text)}`, playHint),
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
