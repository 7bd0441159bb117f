// The log of moves, and the arrows that step through it.

import { $, button, decorativeSvg, fill, h, icon } from "./dom.js";

// Returns a function from events to their lines. A move begins with its player's piece.
export function eventLines(scene) {
  const pieces = new Map(scene.seats.map(({ name, piece }) => [name, decorativeSvg(piece)]));
  const line = ({ kind, subject, text }) => {
    const piece = kind === "move" || kind === "pick" ? pieces.get(subject)?.cloneNode(true) : null;
    return h("p", { class: ["event", kind] }, piece, h("span", {}, text));
  };
  return (events) => events.map(line);
}

export function showHistory({ scene, goTo, stepBy }) {
  const { step, latest } = scene;
  const stepButton = (name, label, by, key) => {
    const attributes = { class: "plain", "aria-label": label, title: key ? `${label} (${key})` : label };
    return button(name, () => stepBy(by), { ...attributes, disabled: step === (by < 0 ? 0 : latest) }, icon(name));
  };
  fill(
    $("stepper"),
    h("h2", {}, "Moves"),
    stepButton("first", "Back to the start", -Infinity),
    stepButton("previous", "Step back", -1, "["),
    h("span", { class: "count" }, `${step} / ${latest}`),
    stepButton("next", "Step forward", 1, "]"),
    stepButton("last", "Forward to now", Infinity),
  );
  const lines = eventLines(scene);
  const entry = ({ step: at, events }) => {
    const attributes = { "aria-current": at === step && "step", class: at > step && "future", onclick: () => goTo(at) };
    return h("li", attributes, h("span", { class: "number" }, at || ""), h("div", {}, lines(events)));
  };
  const entries = scene.log.length ? scene.log.map(entry) : h("li", { class: "muted empty" }, "No moves yet.");
  const log = fill($("log"), entries);
  const current = log.querySelector("[aria-current]");
  log.scrollTop = current
    ? current.offsetTop - (log.clientHeight - current.offsetHeight) / 2
    : step && log.scrollHeight;
}
