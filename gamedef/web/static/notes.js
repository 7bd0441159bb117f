// The notes in the prompt: requests, hints, why a click was no move, and what the server has to say.

import { parseMove } from "./builder.js";
import { button, buttonRow, h, icon, listed, spaced, withCode } from "./dom.js";

const note = (kind, text, ...buttons) => h("div", { class: ["note", kind] }, h("span", {}, text), buttons);
const closeButton = (key, close) => button(key, close, { class: "plain", "aria-label": "Dismiss" }, icon("close"));

export function notes(page) {
  const { scene, hintedMove } = page;
  const dismiss = closeButton("dismiss", page.dismiss);
  const playHint = button("play hint", (event) => page.play(hintedMove.text, event), {}, "Play it");
  return [
    scene.proposal && proposal(page),
    page.whyNot && whyNot(page.whyNot, closeButton("enough", page.dismissWhyNot)),
    hintedMove && note("hint", `Try: ${spaced(hintedMove.text)}`, playHint),
    page.message && note("message", withCode(page.message)),
    scene.learning && note("learning", "The bot is learning this game, which it does once. ", h("progress", {})),
    scene.remark && note("remark", withCode(scene.remark)),
    scene.notice && scene.notice !== page.dismissedNotice && note("notice", withCode(scene.notice), dismiss),
  ];
}

// A plain sentence for anyone, then the condition in small print for whoever reads the definition.
function whyNot({ word, move, reason }, close) {
  const { action, words } = parseMove(move);
  const detail = h("small", {}, words.length > 0 && `${spaced(action)}: `, withCode(reason));
  return note("why-not", [`You cannot choose ${spaced(word)} now. `, detail], close);
}

// A player's request to undo or to start again, which the others must agree to.
function proposal({ scene, answer }) {
  const { text, by, waiting } = scene.proposal;
  const reply = (key, agree, label) => button(key, () => answer(agree), {}, label);
  if (scene.held.some((player) => waiting.includes(player))) {
    return note("proposal", spaced(text), buttonRow(reply("agree", true, "Agree"), reply("refuse", false, "Refuse")));
  }
  const withdraw = scene.people.includes(by) && reply("withdraw", false, "Withdraw");
  return note("proposal", `${spaced(text)} Waiting for ${listed(waiting)}.`, withdraw);
}
