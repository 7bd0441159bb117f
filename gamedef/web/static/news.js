// What just happened: the log's events since the viewer's last move, as many as fit beside the prompt.

import { $, button, fill, h } from "./dom.js";
import { eventLines } from "./history.js";

const MAX_LINES = 40;
const MAX_SHARE_OF_WINDOW = 0.26;

const isMove = ({ kind }) => kind === "move" || kind === "pick";
// What the rules did by themselves is the easiest to miss, so it is never left out to make room.
const isOrdinary = (event) => isMove(event) || event.kind === "chance";

export function recentEvents({ log, step, latest, viewer, to_move }) {
  const player = viewer ?? to_move;
  const steps = log.filter((entry) => (step < latest || !player ? entry.step === step : entry.step <= step));
  const events = steps.flatMap((entry) => entry.events);
  const own = step < latest ? 0 : events.findLastIndex((event) => isMove(event) && event.subject === player);
  return events.slice(Math.max(own, 0));
}

export function showNews(scene, showRules) {
  const events = recentEvents(scene);
  const isRepeated = (event, index) => events.findLastIndex(({ text }) => text === event.text) > index;
  const kept = events.filter((event, index) =>
    isOrdinary(event) ? index >= events.length - MAX_LINES : !isRepeated(event, index),
  );
  const lines = eventLines(scene)(kept);
  lines.forEach((line, index) => line.classList.add(isOrdinary(kept[index]) ? "ordinary" : "notable"));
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

// Hides the oldest moves until the rest fits. If that is not enough, the panel grows.
export function fitNews() {
  const [news, list, more] = [$("news"), $("news").querySelector(".lines"), $("news").querySelector(".more")];
  if (!list) return;
  const ordinary = [...list.querySelectorAll(".ordinary")];
  const overflow = () => list.scrollHeight - list.clientHeight;
  let hidden = Number(news.dataset.dropped);
  news.style.minHeight = "";
  for (const line of ordinary) line.hidden = false;
  const showCount = () =>
    Object.assign(more, { hidden: !hidden, textContent: `+${hidden}`, ariaLabel: `${hidden} more` });
  showCount();
  for (const line of ordinary.slice(0, -1)) {
    if (overflow() <= 1) break;
    [line.hidden, hidden] = [true, hidden + 1];
    showCount();
  }
  const wanted = Math.min(news.offsetHeight + overflow(), innerHeight * MAX_SHARE_OF_WINDOW);
  if (overflow() > 1 && wanted > news.offsetHeight) news.style.minHeight = `${wanted}px`;
  list.scrollTop = list.scrollHeight;
  // If even these lines do not fit, a run of skipped turns must not push out what came before it.
  const gravest = [...list.querySelectorAll(".notable:not(.skip)")].at(-1);
  if (gravest) list.scrollTop = Math.min(list.scrollTop, gravest.offsetTop);
}
