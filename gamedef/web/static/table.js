// The page of one table: follows the server, and turns clicks and keys into requests.

import { ask, attempt, explained, pause, rememberTable } from "./api.js";
import { Board } from "./board.js";
import { Builder } from "./builder.js";
import { confirmRestart, showLinks, showRules } from "./dialogs.js";
import { $, button, fill, focusKey, focusedKey, h, icon, showProblem } from "./dom.js";
import { showHistory, showPanels } from "./panels.js";
import { headline, promptFor } from "./prompt.js";

const HIDDEN_PAUSE = 3000;
const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };

const token = location.pathname.split("/").at(-1);
const board = new Board($("stage"), pickOnBoard);
const wanted = { as: null, step: null };
let polling = new AbortController();
let knownTag = null;
let answered = null; // the revision to which a request is on its way
let lastTap = null;

const page = {
  scene: null,
  builder: null,
  hinted: null,
  hinting: false,
  message: "",
  dismissed: "",

  click(click, event) {
    if (isSending() || isEcho(event)) return;
    const move = page.builder.click(click);
    page.message = "";
    move ? send("move", { move }) : render();
  },
  play: (move, event) => isEcho(event) || send("move", { move }),
  back: () => (page.builder.back(), render()),
  undo: (event) => page.scene.may.undo && !isEcho(event) && send("undo"),
  answer: (agree) => send("answer", { what: page.scene.proposal.what, agree }),
  restart: () => (page.scene.outcome || !page.scene.latest ? send("restart") : confirmRestart(() => send("restart"))),
  share: () => showLinks(page.scene),
  dismiss: () => ((page.dismissed = page.scene.notice), render()),
  claim: (player, event) => isEcho(event) || want({ as: player }),
  goTo: (step) => want({ step: step >= page.scene.latest ? null : Math.max(step, 0) }),

  async hint() {
    if (page.hinting || !page.builder.candidates.length) return;
    page.hinting = true;
    render();
    const answer = await consult("hint");
    page.hinting = false;
    if (answer?.revision === page.scene.revision) [page.hinted, page.message] = [answer.move, answer.remark];
    render();
  },
};

// The second half of a double click, or a key held down, would land on the next position.
function isEcho(event) {
  if (event?.pointerType !== "touch") return Boolean(event?.repeat || (event?.detail && event.detail % 2 === 0));
  const [before, { clientX: x, clientY: y, timeStamp: time }] = [lastTap, event];
  lastTap = { x, y, time };
  return (
    before && time - before.time < DOUBLE_TAP.milliseconds && Math.hypot(x - before.x, y - before.y) < DOUBLE_TAP.pixels
  );
}

function address(verb, extra = {}) {
  const query = Object.entries({ ...wanted, ...extra }).filter(([, value]) => value !== null);
  return `/api/tables/${token}${verb && `/${verb}`}?${new URLSearchParams(query)}`;
}

// The request names its revision, so a retry of one that did arrive is refused as stale, and nothing happens twice.
async function consult(verb, fields) {
  try {
    return await ask(address(verb), { body: { revision: page.scene.revision, ...fields } });
  } catch (error) {
    error.status === 409 ? want({}) : (page.message = explained(error));
    return null;
  }
}

const isSending = () => answered === page.scene.revision;

async function send(verb, fields) {
  if (isSending()) return;
  const { revision } = page.scene;
  [answered, wanted.step] = [revision, null];
  const scene = await consult(verb, fields);
  if (answered === revision) answered = null;
  if (!scene) render();
  else if (page.scene.revision === revision) show(scene); // else the news came first
}

function want(changes) {
  Object.assign(wanted, changes);
  knownTag = null;
  polling.abort();
}

async function follow() {
  for (;;) {
    const { signal } = (polling = new AbortController());
    try {
      // A browser has only six connections to a server, so a hidden tab does not hold one open.
      const scene = await ask(address("", { after: knownTag, brief: document.hidden || null }), { signal });
      if (scene && !signal.aborted) {
        knownTag = scene.tag;
        show(scene);
      }
      if (document.hidden) await pause(HIDDEN_PAUSE, signal);
    } catch (error) {
      if (signal.aborted) continue;
      if (error.status === 404) return showGone(error.message);
      showProblem("The table cannot be shown", explained(error));
      await pause(HIDDEN_PAUSE, signal);
      knownTag = null;
    }
  }
}

function showGone(message) {
  rememberTable(token, null);
  $("table").hidden = true;
  fill($("tools"));
  const home = h("a", { class: "button primary", href: "/" }, "Choose a game");
  fill(
    $("problem"),
    h(
      "section",
      { class: "gone card" },
      h("h2", {}, message),
      h("p", {}, "Check that the whole link was copied."),
      home,
    ),
  );
}

function show(scene) {
  const before = page.scene;
  if (before && scene.revision < before.revision) return;
  const same = (...names) => names.every((name) => before?.[name] === scene[name]);
  if (scene.fault && !scene.problem)
    showProblem("The rules went wrong. Undo the move, or mend the definition.", scene.fault);
  else showProblem("The definition has a mistake. The game goes on with the last good one.", scene.problem);
  if (same("tag", "viewer", "step")) return;
  page.scene = scene;
  if (wanted.as && !scene.viewer) want({ as: null }); // the next person must claim the screen, whoever it is
  if (wanted.step !== null && scene.step === scene.latest) want({ step: null });
  if (!same("revision", "viewer", "step")) {
    Object.assign(page, { builder: new Builder(scene.actions, scene.moves), hinted: null, message: "" });
    const told = scene.log.find(({ step }) => step === scene.step)?.events.map(({ text }) => text) ?? [];
    $("spoken").textContent = [...told, headline(scene)].join(". ");
  }
  render();
  showHistoryKeepingFocus();
  const role = { screen: "", seat: `as ${scene.held[0]}`, host: "host", onlooker: "looking on" }[scene.role];
  const progress = scene.outcome && scene.step === scene.latest ? "finished" : `move ${scene.latest + 1}`;
  rememberTable(token, { title: scene.title, note: [role, progress].filter(Boolean).join(" · ") });
  if (!before && scene.role === "host" && !scene.latest) page.share();
}

function showHistoryKeepingFocus() {
  const key = $("history").contains(document.activeElement) && focusedKey();
  showHistory(page.scene, page.goTo);
  focusKey(key);
}

function render() {
  const { scene, builder } = page;
  const [focused, key] = [document.activeElement, focusedKey()];
  const wasPlaying = $("stage").contains(focused) || $("prompt").contains(focused);
  const byKeyboard = focused?.matches(":focus-visible");

  document.title = `${scene.moves.length || scene.handover ? "● " : ""}${scene.title}`;
  $("title").textContent = scene.title;
  $("table").hidden = false;
  $("table").className = scene.board ? "with-board" : "without-board";
  $("table").dataset.revision = scene.revision;
  showTools();
  board.draw(scene.board);
  showPanels(scene, grab);
  board.light(builder, new Set(offeredWords().map(({ word }) => word)), page.hinted?.split(" ").slice(1) ?? []);
  fill($("prompt"), promptFor(page));
  $("prompt").classList.toggle("yours", builder.candidates.length > 0);
  if (!focusKey(key) && wasPlaying) nextFocus(byKeyboard).focus({ preventScroll: true });
}

// Focus waits on the prompt while there is no move to make, so that one Enter too many does no harm.
function nextFocus(byKeyboard) {
  const choice = $("prompt").querySelector(byKeyboard ? ".choice" : "button.choice"); // a field opens a phone's keys
  return (page.builder.candidates.length && (board.entry ?? choice)) || $("prompt");
}

function showTools() {
  const { may, role } = page.scene;
  const tool = (name, label, onclick) =>
    button(name, onclick, { class: "plain", "aria-label": label, title: label }, icon(name), h("span", {}, label));
  fill(
    $("tools"),
    tool("rules", "Rules", () => showRules(page.scene)),
    tool("link", role === "host" ? "Links" : "Share", page.share),
    tool("download", "Download", download),
    may.restart && tool("restart", "Start again", page.restart),
  );
}

async function download() {
  try {
    const response = await attempt(address("save"));
    const name = response.headers.get("content-disposition").split('"')[1];
    const link = h("a", { href: URL.createObjectURL(await response.blob()), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    page.message = explained(error);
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

// A card or die stands for its button if it lies among all the others that one action, and no other, may take.
function grab({ text }, row) {
  const [offered, inRow] = [offeredWords(), new Set(row.map((each) => each.text))];
  const [click, rival] = offered.filter(({ look }) => look?.text === text);
  const isSource = click && offered.every(({ action, look }) => action !== click.action || inRow.has(look?.text));
  return isSource && !rival && ((event) => page.click(click, event));
}

function pickOnBoard(word, isCell, event) {
  const { builder, scene } = page;
  if (!builder.candidates.length || isSending()) return;
  if (isCell ? builder.cells.has(word) : offeredWords().some((each) => each.word === word))
    return page.click({ word }, event);
  if (!isCell || isEcho(event)) return;
  if (builder.chosen.some((chosen) => chosen.word === word && chosen.clicked)) return page.back();
  if (builder.begun && builder.canBegin(word)) return (builder.clear(), page.click({ word }));
  const group = builder.groups.find(({ parameter }) => parameter?.cell);
  if (scene.watching && group)
    explainRefusal([group.action, ...builder.chosen.map((chosen) => chosen.word), word].join(" "));
}

async function explainRefusal(move) {
  const { revision } = page.scene;
  const answer = await consult("why", { move });
  if (answer && revision === page.scene.revision) page.message = `Not \`${move}\`: ${answer.reason}.`;
  render();
}

addEventListener("keydown", (event) => {
  if (event.repeat && ["Enter", " "].includes(event.key) && !event.target.matches("input"))
    return event.preventDefault();
  if (!page.scene || event.altKey !== event.ctrlKey || event.metaKey || document.querySelector("dialog")) return;
  if (event.target.matches("input") && event.key !== "Escape") return;
  const step = wanted.step ?? page.scene.latest;
  const commands = {
    escape: page.back,
    backspace: page.back,
    u: page.undo,
    h: page.hint,
    "[": () => page.goTo(step - 1),
    "]": () => page.goTo(step + 1),
  };
  commands[event.key.toLowerCase()]?.(event);
});
document.addEventListener("visibilitychange", () => document.hidden || want({}));
addEventListener("online", () => want({}));
follow();
