// What just happened: the log's events since the viewer's last move, as many as fit beside the prompt.

import { $, button, fill, h } from "./dom.js";
import { eventLines } from "./history.js";

const MAX_LINES = 40;
const MAX_LINES_AFTER_GRAVE = 8; // after more notable ones, it is old news

const isMove = ({ kind }) => kind === "move" || kind === "pick";
// What the rules did by themselves is the easiest to miss, so it is never left out to make room.
const isOrdinary = (event) => isMove(event) || event.kind === "chance";
// What changed the board matters most of all.
const isGrave = ({ kind, cells }) => kind === "note" || cells?.length > 0;

// It goes by whole steps, since the picks of one round are all told in the same one.
function recentEvents({ log, step, latest, viewer, to_move, outcome }) {
  const player = viewer ?? to_move;
  const hasOwnMove = ({ events }) => events.some((event) => isMove(event) && event.subject === player);
  let first = step < latest || !player ? step : (log.findLast(hasOwnMove)?.step ?? 0);
  if (outcome) first = Math.max(first, step - 1); // the result sums up the rest, and needs the room
  return log.filter((entry) => entry.step >= first && entry.step <= step).flatMap((entry) => entry.events);
}

export function showNews(scene, showRules) {
  const events = recentEvents(scene);
  const isRepeated = (event, index) => events.findLastIndex(({ text }) => text === event.text) > index;
  const kept = events.filter((event, index) =>
    isOrdinary(event) ? index >= events.length - MAX_LINES : !isRepeated(event, index),
  );
  const lines = eventLines(scene)(kept);
  lines.forEach((line, index) => line.classList.add(isOrdinary(kept[index]) ? "ordinary" : "notable"));
  lines.forEach((line, index) => line.classList.toggle("grave", isGrave(kept[index])));
  const isNewcomer = scene.step === scene.latest && scene.latest < scene.seats.length && !scene.outcome;
  const rules = button("first rules", showRules, { class: "link" }, "Read the rules");
  const toLog = () => $("history").scrollIntoView({ block: "nearest" });
  fill(
    $("news"),
    lines.length > 0 && h("h3", {}, scene.step < scene.latest ? "At that move" : "Just now"),
    h("div", { class: "lines" }, lines, isNewcomer && h("p", { class: "welcome" }, "New to this game?", rules)),
    button("more news", toLog, { class: "more plain", title: "The rest is in the list of moves" }),
  );
  $("news").dataset.dropped = events.length - kept.length;
}

// Hides the oldest moves until the rest fits. If that is not enough, the panel grows as far as layout.css lets it.
export function fitNews() {
  const [news, list, more] = [$("news"), $("news").querySelector(".lines"), $("news").querySelector(".more")];
  if (!list) return;
  const ordinary = [...list.querySelectorAll(".ordinary")];
  const overflow = () => list.scrollHeight - list.clientHeight;
  let hidden = Number(news.dataset.dropped);
  news.style.setProperty("--wanted", "0px");
  for (const line of ordinary) line.hidden = false;
  const showCount = () =>
    Object.assign(more, { hidden: !hidden, textContent: `+${hidden}`, ariaLabel: `${hidden} more` });
  showCount();
  for (const line of ordinary.slice(0, -1)) {
    if (overflow() <= 1) break;
    [line.hidden, hidden] = [true, hidden + 1];
    showCount();
  }
  if (overflow() > 1) news.style.setProperty("--wanted", `${news.offsetHeight + overflow() + 1}px`);
  list.scrollTop = list.scrollHeight;
  // If even these lines do not fit, a run of skipped turns must not push out what came before it.
  const latest = [...list.querySelectorAll(".notable:not(.skip)")].slice(-MAX_LINES_AFTER_GRAVE - 1);
  const gravest = latest.findLast((line) => line.matches(".grave")) ?? latest.at(-1);
  if (gravest) list.scrollTop = Math.min(list.scrollTop, gravest.offsetTop);
}
