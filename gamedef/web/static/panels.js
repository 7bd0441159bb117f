// What lies beside the board: dice, cards and counters, the players, the legend and the log.

import { $, button, drawing, fill, h, icon, ornament, spaced } from "./dom.js";

const LONG_HAND = 13;
const MANY_ROWS = 5;

const isWord = ({ kind }) => kind === "word";

export function thing({ kind, text, svg }) {
  if (kind === "word") return h("span", { class: "word" }, svg && ornament(svg), text);
  return h("span", { class: ["thing", kind === "card" && "playing-card"] }, drawing(svg));
}

// `grab(thing, its row's things)` gives what a click on it does, if anything.
function rows(list, grab = () => null) {
  const held = (each, _, things) => {
    const [element, onclick] = [thing(each), !isWord(each) && grab(each, things)];
    if (onclick) element.addEventListener("click", onclick);
    element.classList.toggle("playable", Boolean(onclick));
    return element;
  };
  const row = ({ title, things }) => {
    const isHand = things.length > 2 && things.every(({ kind }) => kind === "card");
    const contents = things.length ? things.map(held) : h("span", { class: "word quiet" }, "–");
    return h(
      "div",
      { class: ["row", isHand && "hand", things.length > LONG_HAND && "long"] },
      h("dt", {}, title),
      h("dd", {}, contents),
    );
  };
  const isSheet = list.length > MANY_ROWS && list.every(({ things }) => things.length <= 1 && things.every(isWord));
  return list.length > 0 && h("dl", { class: ["rows", isSheet && "sheet"] }, list.map(row));
}

function seat(scene, player, grab) {
  const isViewer = player.name === scene.viewer;
  const isMine = isViewer && scene.held.length === 1;
  const who = player.who === "human" ? isMine && "you" : player.who === "random" ? "random bot" : "bot";
  const status = player.winner ? "wins" : player.to_move && "to move";
  return h(
    "section",
    { class: ["seat card", status && "marked", isViewer && "near"], "aria-label": player.name },
    h(
      "header",
      {},
      h("h2", { class: "player" }, ornament(player.piece), player.name),
      who && h("small", { title: player.who }, who),
      status && h("span", { class: "badge" }, status),
    ),
    rows(player.rows, isViewer ? grab : undefined),
  );
}

export function showPanels(scene, grab) {
  const shared =
    scene.rows.length > 0 && h("section", { class: "shared card", "aria-label": "Table" }, rows(scene.rows, grab));
  const seats = (list) =>
    list.length > 0 &&
    h(
      "div",
      { class: "seats" },
      list.map((each) => seat(scene, each, grab)),
    );
  if (scene.board) {
    fill($("panels"), shared, seats(scene.seats));
  } else {
    // As round a real table: the others opposite, and one's own hand nearest. People at one screen keep their places.
    const isNear = ({ name }) => name === scene.viewer && scene.held.length === 1;
    fill($("stage"), seats(scene.seats.filter((each) => !isNear(each))), shared, seats(scene.seats.filter(isNear)));
    fill($("panels"));
  }
  fill(
    $("legend"),
    scene.legend.map(({ svg, text }) => h("li", {}, ornament(svg), spaced(text))),
  );
}

export function showHistory(scene, goTo) {
  const { step, latest } = scene;
  const jump = (name, label, to, key) => {
    const attributes = { class: "plain", "aria-label": label, title: key ? `${label} (${key})` : label };
    return button(name, () => goTo(to), { ...attributes, off: to === step || to < 0 || to > latest }, icon(name));
  };
  fill(
    $("stepper"),
    h("h2", {}, "Moves"),
    jump("first", "Back to the start", 0),
    jump("previous", "Step back", step - 1, "["),
    h("span", { class: "count" }, `${step} / ${latest}`),
    jump("next", "Step forward", step + 1, "]"),
    jump("last", "Forward to now", latest),
  );
  const pieces = new Map(scene.seats.map(({ name, piece }) => [name, ornament(piece)]));
  const line = ({ kind, subject, text }) => {
    const piece = kind === "move" || kind === "pick" ? pieces.get(subject)?.cloneNode(true) : null;
    return h("p", { class: kind }, piece, h("span", {}, text));
  };
  const entry = ({ step: at, events }) => {
    const attributes = { "aria-current": at === step && "step", class: at > step && "ahead", onclick: () => goTo(at) };
    return h("li", attributes, h("span", { class: "number" }, at || ""), h("div", {}, events.map(line)));
  };
  const log = fill(
    $("log"),
    scene.log.length ? scene.log.map(entry) : h("li", { class: "quiet empty" }, "No moves yet."),
  );
  const current = log.querySelector("[aria-current]");
  log.scrollTop = current
    ? current.offsetTop - (log.clientHeight - current.offsetHeight) / 2
    : step && log.scrollHeight;
}
