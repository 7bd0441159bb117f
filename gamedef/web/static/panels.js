// The panels beside the board: dice, cards and counters, the players and the legend.

import { $, decorativeSvg, fill, h, parseSvg, spaced } from "./dom.js";
import { asOneStop, face, marked } from "./faces.js";

const MAX_PLAIN_ROWS = 5; // more rows of single values are laid out as a score sheet
const MAX_SPREAD = 6; // in a longer list, cards overlap
const SQUEEZES = ["tight", "minor", "short", "bare"]; // see cards.css

const isLabel = ({ kind }) => kind === "word";

// A label, piece, die, card or heap: one of a row's `things`. A card with data is only named: see faces.js.
export function drawable(thing) {
  const { kind, text, svg, printed, top } = thing;
  if (printed) return h("span", { class: "word" }, printed.title);
  if (kind === "word") return h("span", { class: "word" }, marked({ ...thing, text: spaced(text) }));
  return h("span", { class: ["thing", kind === "card" && "playing-card", top && "pile"] }, parseSvg(svg));
}

// A card or die counts as its button, if only one button shows it.
function thingIn(row, index, owner, offers) {
  const thing = row.things[index];
  if (thing.printed) {
    const copy = row.things.slice(0, index).filter(({ text }) => text === thing.text).length;
    return face(JSON.stringify([owner, row.heading, row.title, thing.printed.title, copy]), thing, offers);
  }
  const [element, [offer, another]] = [drawable(thing), offers.filter(({ lit, chosen }) => lit || chosen)];
  const clicked = !isLabel(thing) && !another && (offer ?? offers.find(({ selects }) => selects));
  if (!clicked) return element;
  element.addEventListener("click", clicked.press);
  element.classList.toggle("playable", clicked.lit);
  element.classList.toggle("selectable", clicked.selects);
  element.classList.toggle("chosen", clicked.chosen > 0);
  return element;
}

// `offersOf(row, index)` gives what a click on a thing may stand for.
function rows(list, owner, isNear, offersOf) {
  const row = (each) => {
    const { title, things, sources } = each;
    const hasFaces = things.some(({ printed }) => printed);
    const isHand = !hasFaces && things.length > 2 && things.every(({ kind }) => kind === "card");
    const contents = things.map((_, index) => thingIn(each, index, owner, offersOf(each, index)));
    const isBlank = things.every(({ text }) => text.endsWith(" × 0"));
    const isMinor = !isNear || (!sources.length && things.length > 2);
    const isSpread = isHand && things.length <= MAX_SPREAD && things.every(({ place }) => place !== undefined);
    const classes = ["row", isHand && !isSpread && "hand", isBlank && "blank"];
    if (hasFaces) classes.push("faces", isMinor && "minor");
    const value = h("dd", {}, things.length ? contents : h("span", { class: "word muted" }, "–"));
    return h("div", { class: classes }, h("dt", {}, title), hasFaces ? asOneStop(value) : value);
  };
  const runs = [];
  for (const each of list) {
    if (runs.at(-1)?.[0].heading === each.heading) runs.at(-1).push(each);
    else runs.push([each]);
  }
  return runs.map((run) => {
    const [{ heading }] = run;
    const isPlain = ({ things }) => things.length <= 1 && things.every(isLabel);
    const isScoreSheet = run.length > MAX_PLAIN_ROWS && run.every(isPlain);
    const lines = h("dl", { class: ["rows", isScoreSheet && "score-sheet"] }, run.map(row));
    const attributes = { class: "run", role: "group", "aria-label": heading };
    return heading ? h("div", attributes, h("h3", {}, heading), lines) : lines;
  });
}

function playerPanel(scene, player, offersOf) {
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
      player.team && h("span", { class: "team", title: "team" }, spaced(player.team)),
      who && h("small", { title: player.who }, who),
      player.resigned && h("span", { class: "resigned" }, "resigned"),
      status && h("span", { class: "badge" }, status),
    ),
    rows(player.rows, player.name, isViewer, offersOf),
  );
}

// Squeezes the panels more and more, until they fit without scrolling.
export function fitPanels() {
  const hasFaces = Boolean($("play").querySelector(".row .face"));
  const box = $("table").matches(".without-board") ? $("middle") : hasFaces && $("panels");
  for (let count = Number(hasFaces); count <= SQUEEZES.length; count++) {
    $("table").dataset.squeeze = SQUEEZES.slice(0, count).join(" ");
    if (!box || box.scrollHeight <= box.clientHeight + 2) break;
  }
}

export function showPanels(scene, offersOf) {
  const shared =
    scene.rows.length > 0 &&
    h("section", { class: "shared card", "aria-label": "Table" }, rows(scene.rows, "", true, offersOf));
  const panel = (player) => playerPanel(scene, player, offersOf);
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
