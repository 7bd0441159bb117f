// The table page. It long-polls the server for the scene (all that the page shows), and sends the user's commands.
// `scene.held` lists the players for whom this link may move.

import { errorMessage, fetchWithRetry, request, sleep } from "./api.js";
import { Board } from "./board.js";
import { MoveBuilder, formatMove, parseMove } from "./builder.js";
import { confirmRestart, showLinks, showRulesAndKeys } from "./dialogs.js";
import { $, fill, focusKey, focusedKey, h, showProblem, spaced } from "./dom.js";
import { completeScene } from "./fallbacks.js";
import { showHistory } from "./history.js";
import { fitNews, showNews } from "./news.js";
import { showPanels } from "./panels.js";
import { headline, promptFor } from "./prompt.js";
import { needsNewClaim } from "./secrets.js";
import { recentTables, rememberTable } from "./storage.js";
import { showTools } from "./tools.js";

const POLL_PAUSE_MS = 3000; // in a hidden tab, and after an error
const MAX_STEPS_ANIMATED = 3; // over more, two pictures no longer tell what went where
const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };

const token = location.pathname.split("/").at(-1);
const board = new Board($("stage"), pickOnBoard);
const view = { as: null, step: null }; // whose view to ask for, and of which step; null leaves it to the server
let polling = new AbortController();
let knownTag = null; // identifies the last scene, so that the server waits until it has a different one
let sendingRevision = null; // the revision for which a command is being sent
let lastTap = null;
let hasClaimed = false; // only in a game with secrets is the screen ever claimed
let turned = recentTables().find((table) => table.token === token)?.turned ?? null; // null leaves it to the seat

const page = {
  scene: null,
  builder: null,
  hintedMove: null,
  awaitingHint: false,
  message: "",
  dismissedNotice: "",

  click(click, event) {
    if (isSending() || isRepeat(event)) return;
    const move = page.builder.click(click);
    page.message = "";
    if (move) send("move", { move });
    else render();
  },
  play: (move, event) => isRepeat(event) || send("move", { move }),
  back: () => (page.builder.back(), render()),
  undo: (event) => page.scene.may.undo && isLive() && !isRepeat(event) && send("undo"),
  answer: (agree) => send("answer", { what: page.scene.proposal.what, agree }),
  restart: () => (page.scene.outcome || !page.scene.latest ? send("restart") : confirmRestart(() => send("restart"))),
  rules: () => showRulesAndKeys(page.scene),
  turn: () => ((turned = !board.turned), render(), remember()),
  download,
  share: () => showLinks(page.scene),
  dismiss: () => ((page.dismissedNotice = page.scene.notice), render()),
  claim: (player, event) => isRepeat(event) || ((hasClaimed = true), refresh({ as: player })),
  goTo: (step) => refresh({ step: step >= page.scene.latest ? null : Math.max(step, 0) }),
  stepBy: (steps) => page.goTo((view.step ?? page.scene.latest) + steps),

  async hint() {
    if (page.awaitingHint || !page.builder.candidates.length) return;
    page.awaitingHint = true;
    render();
    const { viewer } = page.scene;
    const answer = await post("hint");
    page.awaitingHint = false;
    if (answer?.revision === page.scene.revision && viewer === page.scene.viewer && isLive()) {
      page.hintedMove = answer.move && parseMove(answer.move);
      page.message = answer.remark;
    }
    render();
  },
};

// Whether the page shows the game as it stands, and no earlier move has been asked for.
const isLive = () => view.step === null && page.scene.step === page.scene.latest;

// Whether this is the second half of a double click or tap, or a held key. It would act on the next position.
function isRepeat(event) {
  if (event?.pointerType !== "touch") return Boolean(event?.repeat || (event?.detail && event.detail % 2 === 0));
  const before = lastTap;
  lastTap = event;
  if (!before || event.timeStamp - before.timeStamp >= DOUBLE_TAP.milliseconds) return false;
  return Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY) < DOUBLE_TAP.pixels;
}

function url(verb, extra = {}) {
  const query = Object.entries({ ...view, ...extra }).filter(([, value]) => value !== null);
  return `/api/tables/${token}${verb && `/${verb}`}?${new URLSearchParams(query)}`;
}

// The request carries the scene's revision. So if a retry repeats one that did arrive, the server refuses it as stale.
async function post(verb, fields) {
  try {
    return await fetchWithRetry(url(verb), { body: { revision: page.scene.revision, ...fields } });
  } catch (error) {
    if (error.status === 409) refresh();
    else page.message = errorMessage(error);
    return null;
  }
}

const isSending = () => sendingRevision === page.scene.revision;

// Posts a command that changes the game, and shows the scene that comes back.
async function send(verb, fields) {
  if (isSending()) return;
  const { revision } = page.scene;
  [sendingRevision, view.step] = [revision, null];
  const scene = await post(verb, fields);
  if (sendingRevision === revision) sendingRevision = null;
  if (!scene) render();
  else if (page.scene.revision === revision) show(scene); // otherwise the poll has already brought a newer scene
}

// Restarts the poll, so that the server sends a scene at once.
function refresh(changes = {}) {
  Object.assign(view, changes);
  knownTag = null;
  polling.abort();
}

async function poll() {
  for (;;) {
    const { signal } = (polling = new AbortController());
    try {
      // A browser has only six connections to a server, so a hidden tab does not hold one open.
      const scene = await fetchWithRetry(url("", { after: knownTag, brief: document.hidden || null }), { signal });
      if (scene && !signal.aborted) {
        knownTag = scene.tag;
        show(scene);
      }
      if (document.hidden) await sleep(POLL_PAUSE_MS, signal);
    } catch (error) {
      if (signal.aborted) continue;
      if (error.status === 404) return showNotFound(error.message);
      showProblem("The table cannot be shown", errorMessage(error));
      await sleep(POLL_PAUSE_MS, signal);
      knownTag = null;
    }
  }
}

function showNotFound(message) {
  rememberTable(token, null);
  $("table").hidden = true;
  fill($("tools"));
  const home = h("a", { class: "button primary", href: "/" }, "Choose a game");
  const advice = h("p", {}, "Check that the whole link was copied.");
  fill($("problem"), h("section", { class: "not-found card" }, h("h2", {}, message), advice, home));
}

function show(scene) {
  const before = page.scene;
  if (before && scene.revision < before.revision) return;
  const same = (...names) => names.every((name) => before?.[name] === scene[name]);
  if (scene.fault && !scene.problem)
    showProblem("The rules went wrong. Undo the move, or mend the definition.", scene.fault);
  else showProblem("The definition has a mistake. The game goes on with the last good one.", scene.problem);
  if (same("tag", "viewer", "step")) return;
  if (hasClaimed && needsNewClaim(before, scene)) return refresh({ as: null });
  completeScene(scene);
  page.scene = scene;
  if (view.as && !scene.viewer) refresh({ as: null }); // whoever is next must claim the screen again
  if (view.step !== null && scene.step === scene.latest) refresh({ step: null });
  if (!same("revision", "viewer", "step")) {
    Object.assign(page, { builder: new MoveBuilder(scene.actions, scene.moves), hintedMove: null, message: "" });
    const events = scene.log.find(({ step }) => step === scene.step)?.events.map(({ text }) => text) ?? [];
    $("announcer").textContent = [...events, headline(scene), scene.why].join("\n");
  }
  const steps = Math.abs(scene.step - before?.step);
  render(steps > 0 && steps <= MAX_STEPS_ANIMATED);
  showHistoryKeepingFocus();
  remember();
  if (!before && scene.role === "host" && !scene.latest) page.share();
}

// Keeps the table for the start page's list.
function remember() {
  const { title, role, held, seats, step, latest, outcome } = page.scene;
  const known = recentTables().find((table) => table.token === token);
  const finished = step === latest ? Boolean(outcome) : Boolean(known?.finished);
  const named = ({ name, who }) => spaced(name) + (who === "human" ? "" : " (bot)");
  const others = seats.filter(({ name }) => held.length !== 1 || name !== held[0]).map(named);
  const part = { host: "host", onlooker: "looking on" }[role] ?? (held.length === 1 && `as ${spaced(held[0])}`);
  const note = [part, finished ? "finished" : `move ${latest + 1}`].filter(Boolean).join(" · ");
  const company = others.length ? `${held.length === 1 ? "against " : ""}${others.join(", ")}` : "";
  const time = known?.latest === latest ? known.time : Date.now();
  rememberTable(token, { title, note, company, finished, latest, time, turned });
}

function showHistoryKeepingFocus() {
  const key = $("history").contains(document.activeElement) && focusedKey();
  showHistory(page);
  focusKey(key);
}

// With `moved`, the pieces move from where they were last drawn.
function render(moved = false) {
  const { scene, builder } = page;
  const [focused, key] = [document.activeElement, focusedKey()];
  const wasPlaying = $("stage").contains(focused) || $("prompt").contains(focused);
  const byKeyboard = focused?.matches(":focus-visible");

  document.title = `${scene.moves.length || scene.handover ? "● " : ""}${scene.title}`;
  $("title").textContent = scene.title;
  $("table").hidden = false;
  $("table").className = scene.board ? "with-board" : "without-board";
  $("table").dataset.revision = scene.revision;
  $("table").dataset.chosen = builder.chosen.length;
  showTools(page);
  // A screen that several people share stays as it is, whoever is to move.
  board.draw(scene.board, (isFar) => turned ?? (isFar && scene.held.length === 1), moved);
  showPanels(scene, clickHandler);
  board.highlight(builder, new Set(offeredWords().map(({ word }) => word)), page.hintedMove?.words ?? []);
  fill($("prompt"), promptFor(page));
  $("prompt").classList.toggle("your-turn", builder.candidates.length > 0);
  showNews(scene, page.rules);
  fitNews();
  if (!focusKey(key) && wasPlaying) nextFocus(byKeyboard).focus({ preventScroll: true });
}

// While there is no move to make, the focus rests on the prompt itself, where a stray Enter does nothing.
function nextFocus(byKeyboard) {
  // A search box gets the focus only from the keyboard, since on a phone it would open the on-screen one.
  const choice = $("prompt").querySelector(byKeyboard ? ".choice" : "button.choice");
  return (page.builder.candidates.length && (board.tabStop ?? choice)) || $("prompt");
}

async function download() {
  try {
    const response = await request(url("save"));
    const name = response.headers.get("content-disposition").split('"')[1];
    const link = h("a", { href: URL.createObjectURL(await response.blob()), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    page.message = errorMessage(error);
    render();
  }
}

// The words, other than cells, that may be clicked next.
function offeredWords() {
  const groups = page.builder.groups.filter(({ parameter }) => parameter && !parameter.cell);
  return groups.flatMap(({ action, words, parameter }) =>
    [...words].map((word) => ({ action, word, look: parameter.looks.get(word) })),
  );
}

// A click on a card or die in a row counts as a click on its button, if only one button shows it, and the row holds
// all the choices for that button's action.
function clickHandler({ text }, row) {
  const [offered, inRow] = [offeredWords(), new Set(row.map((each) => each.text))];
  const [click, another] = offered.filter(({ look }) => look?.text === text);
  const rowHasAll = click && offered.every(({ action, look }) => action !== click.action || inRow.has(look?.text));
  return rowHasAll && !another && ((event) => page.click(click, event));
}

function pickOnBoard(word, isCell, event) {
  const { builder, scene } = page;
  if (!builder.candidates.length || isSending()) return;
  if (isCell ? builder.cells.has(word) : offeredWords().some((each) => each.word === word))
    return page.click({ word }, event);
  if (!isCell || isRepeat(event)) return;
  if (builder.chosen.some((chosen) => chosen.word === word && chosen.clicked)) return page.back();
  if (builder.started && builder.canStartAt(word)) return (builder.clear(), page.click({ word }));
  const [group] = builder.cellGroups;
  const words = [...builder.chosen.map((chosen) => chosen.word), word];
  if (scene.watching && group) explainIllegal(formatMove(group.action, words));
}

// A designer, whose file the server is watching, is told why a cell cannot be chosen.
async function explainIllegal(move) {
  const { revision } = page.scene;
  const answer = await post("why", { move });
  if (answer && revision === page.scene.revision) page.message = `Not \`${move}\`: ${answer.reason}.`;
  render();
}

addEventListener("keydown", (event) => {
  if (event.repeat && ["Enter", " "].includes(event.key) && !event.target.matches("input"))
    return event.preventDefault();
  if (!page.scene || event.altKey !== event.ctrlKey || event.metaKey || document.querySelector("dialog")) return;
  if (event.target.matches("input") && event.key !== "Escape") return;
  const commands = {
    escape: page.back,
    backspace: page.back,
    u: page.undo,
    h: page.hint,
    "[": () => page.stepBy(-1),
    "]": () => page.stepBy(1),
  };
  commands[event.key.toLowerCase()]?.(event);
});
document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("resize", fitNews);
addEventListener("online", () => refresh());
poll();
