// The panels beside the board: dice, cards and counters, the players and the legend.

import { $, decorativeSvg, fill, h, parseSvg, spaced } from "./dom.js";

const MAX_PLAIN_ROWS = 5; // more rows of single values are laid out as a score sheet

const isLabel = ({ kind }) => kind === "word";

// A label, piece, die, card or heap: one of a row's `things`.
export function drawable({ kind, text, svg }) {
  if (kind === "word") return h("span", { class: "word" }, svg && decorativeSvg(svg), spaced(text));
  return h("span", { class: ["thing", kind === "card" && "playing-card"] }, parseSvg(svg));
}

// `clickHandler(item, row)` returns what a click on an item of a row does, if anything.
function rows(list, clickHandler = () => null) {
  const item = (each, _, things) => {
    const [element, onclick] = [drawable(each), !isLabel(each) && clickHandler(each, things)];
    if (onclick) element.addEventListener("click", onclick);
    element.classList.toggle("playable", Boolean(onclick));
    return element;
  };
  const row = ({ title, things }) => {
    const isHand = things.length > 2 && things.every(({ kind }) => kind === "card");
    const contents = things.length ? things.map(item) : h("span", { class: "word muted" }, "–");
    const isBlank = things.every(({ text }) => text.endsWith(" × 0"));
    const classes = ["row", isHand && "hand", isBlank && "blank"];
    return h("div", { class: classes }, h("dt", {}, title), h("dd", {}, contents));
  };
  const isScoreSheet =
    list.length > MAX_PLAIN_ROWS && list.every(({ things }) => things.length <= 1 && things.every(isLabel));
  return list.length > 0 && h("dl", { class: ["rows", isScoreSheet && "score-sheet"] }, list.map(row));
}

function playerPanel(scene, player, clickHandler) {
  const isViewer = player.name === scene.viewer;
  const isMine = isViewer && scene.held.length === 1;
  const who = player.who === "human" ? isMine && "you" : player.who === "random" ? "random bot" : "bot";
  const status = player.winner ? "wins" : player.to_move && "to move";
  return h(
    "section",
    { class: ["seat card", status && "active", isViewer && "viewer"], "aria-label": player.name },
    h(
      "header",
      {},
      h("h2", { class: "player" }, decorativeSvg(player.piece), spaced(player.name)),
      who && h("small", { title: player.who }, who),
      player.resigned && h("span", { class: "resigned" }, "resigned"),
      status && h("span", { class: "badge" }, status),
    ),
    rows(player.rows, isViewer ? clickHandler : undefined),
  );
}

export function showPanels(scene, clickHandler) {
  const shared =
    scene.rows.length > 0 &&
    h("section", { class: "shared card", "aria-label": "Table" }, rows(scene.rows, clickHandler));
  const panel = (player) => playerPanel(scene, player, clickHandler);
  const seats = (players) => players.length > 0 && h("div", { class: "seats" }, players.map(panel));
  if (scene.board) {
    fill($("panels"), shared, seats(scene.seats));
  } else {
    // The viewer's own panel goes at the bottom, unless several people share the screen: then the order stays fixed.
    const isNear = ({ name }) => name === scene.viewer && scene.held.length === 1;
    fill($("stage"), seats(scene.seats.filter((each) => !isNear(each))), shared, seats(scene.seats.filter(isNear)));
    fill($("panels"));
  }
  const legendEntry = ({ svg, text }) => h("li", {}, decorativeSvg(svg), spaced(text));
  fill($("legend"), scene.legend.map(legendEntry));
}
