// The table page. It draws the scene (all that the server sends for the page), and sends the user's commands.
// `scene.held` lists the players for whom this link may move.

import { errorMessage, fetchWithRetry } from "./api.js";
import { Board } from "./board.js";
import { MoveBuilder, formatMove, parseMove } from "./builder.js";
import { clickOnBoard, isRepeat, offeredWords, rowOffers } from "./clicks.js";
import { confirmResignation, confirmRestart, showLinks, showRulesAndKeys } from "./dialogs.js";
import { $, fill, focusKey, focusedKey, showProblem, showWarnings } from "./dom.js";
import { closeReader, redrawReader } from "./faces.js";
import { showHistory } from "./history.js";
import { downloadGame, poll, refresh, token, url, view } from "./link.js";
import { fitNews, showNews } from "./news.js";
import { fitPanels, showPanels } from "./panels.js";
import { headline, promptFor } from "./prompt.js";
import { needsNewClaim } from "./secrets.js";
import { recentTables, rememberScene } from "./storage.js";
import { showTools } from "./tools.js";

const MAX_STEPS_ANIMATED = 3; // over more, two pictures no longer tell what went where
const SCROLLERS = ".controls, .words.many"; // in the prompt

const board = new Board($("stage"), (...click) => clickOnBoard(page, ...click));
let sendingRound = null; // the round for which a command is being sent
let latestQuestion = null; // to the server, on why something cannot be chosen. Any later click outdates it
let hasClaimed = false; // only in a game with secrets is the screen ever claimed
let turned = recentTables().find((table) => table.token === token)?.turned ?? null; // null leaves it to the seat

const page = {
  scene: null,
  builder: null,
  hintedMove: null,
  awaitingHint: false,
  message: "",
  whyNot: null,
  dismissedNotice: "",
  searches: new Map(), // by action: what is typed in its search box

  isSending: () => sendingRound === page.scene.round,
  click(click, event) {
    // Choosing an item plays nothing, and copies of one may be chosen in quick succession.
    const isItem = page.builder.groups.every(({ selection }) => selection);
    if (page.isSending() || (isRepeat(event) && !isItem)) return;
    const move = page.builder.click(click);
    clearMessages();
    if (move) send("move", { move });
    else render();
  },
  play: (move, event) => isRepeat(event) || send("move", { move }),
  unchoose: (items) => page.isSending() || (page.builder.unchoose(items), clearMessages(), render()),
  back: () => (page.builder.back(), clearMessages(), render()),
  undo: (event) => page.scene.may.undo && isLive() && !isRepeat(event) && send("undo"),
  answer: (agree) => send("answer", { what: page.scene.proposal.what, agree }),
  restart: () => (page.scene.outcome || !page.scene.latest ? send("restart") : confirmRestart(() => send("restart"))),
  resign: () => confirmResignation(page.scene, (player) => send("resign", { player })),
  reveal: () => refresh({ reveal: 1 }),
  rules: () => showRulesAndKeys(page.scene),
  turn: () => ((turned = !board.turned), render(), rememberScene(token, page.scene, turned)),
  download: () => downloadGame().catch((error) => ((page.message = errorMessage(error)), render())),
  share: () => showLinks(page.scene),
  dismiss: () => ((page.dismissedNotice = page.scene.notice), render()),
  dismissWhyNot: () => (clearMessages(), render()),
  claim: (player, event) => isRepeat(event) || ((hasClaimed = true), refresh({ as: player })),
  goTo: (step) => refresh({ step: step >= page.scene.latest ? null : Math.max(step, 0) }),
  stepBy: (steps) => page.goTo((view.step ?? page.scene.latest) + steps),

  async hint() {
    if (page.awaitingHint || !page.builder.candidates.length) return;
    page.awaitingHint = true;
    render();
    const { builder } = page;
    const answer = await post("hint");
    page.awaitingHint = false;
    if (answer && builder === page.builder && isLive()) {
      page.hintedMove = answer.move && parseMove(answer.move);
      page.message = answer.remark;
    }
    render();
  },

  // `group` is given if the click tells the action.
  async explain(word, group) {
    const words = [...page.builder.chosen.map((chosen) => chosen.word), word];
    const question = (latestQuestion = group ? { move: formatMove(group.action, words) } : { words });
    const most = group?.selection?.sizes.at(-1);
    const isFull = most > 0 && group.selection.items.length === most;
    const tooMany = { move: group?.action, reason: `No more than ${most} can be chosen. Unchoose one first.` };
    const answer = isFull ? tooMany : await post("why", question);
    if (question !== latestQuestion) return;
    page.whyNot = answer?.reason ? { word, ...answer } : null;
    render();
    $("announcer").textContent = $("prompt").querySelector(".why-not")?.textContent ?? "";
  },
};

function clearMessages() {
  [page.message, page.whyNot, latestQuestion] = ["", null, null];
}

// Whether the page shows the game as it stands, and no earlier move has been asked for.
const isLive = () => view.step === null && page.scene.step === page.scene.latest;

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

// Posts a command that changes the game, and shows the scene that comes back.
async function send(verb, fields) {
  if (page.isSending()) return;
  const { round, tag } = page.scene;
  sendingRound = round;
  if (view.step !== null) refresh({ step: null });
  const scene = await post(verb, fields);
  if (sendingRound === round) sendingRound = null;
  if (!scene) render();
  else if (page.scene.tag === tag) show(scene); // otherwise the poll has brought a scene that may be newer
}

function show(scene) {
  const before = page.scene;
  if (before && scene.revision < before.revision) return;
  const same = (...names) => names.every((name) => String(before?.[name]) === String(scene[name]));
  if (scene.fault && !scene.problem)
    showProblem("The rules went wrong. Undo the move, or mend the definition.", scene.fault);
  else showProblem("The definition has a mistake. The game goes on with the last good one.", scene.problem);
  showWarnings(scene.warnings);
  if (view.reveal && !scene.revealed) refresh({ reveal: null }); // or the next game's would be turned up unasked
  if (same("tag", "viewer", "step", "revealed")) return;
  if (hasClaimed && needsNewClaim(before, scene)) return refresh({ as: null });
  page.scene = scene;
  if (view.as && !scene.viewer) refresh({ as: null }); // whoever is next must claim the screen again
  if (view.step !== null && scene.step === scene.latest) refresh({ step: null });
  // A move that is half built outlasts the others' picks, which leave the round as it is.
  if (!same("round", "viewer", "moves")) {
    Object.assign(page, { builder: new MoveBuilder(scene.actions, scene.moves), hintedMove: null });
    page.searches.clear();
    clearMessages();
  }
  if (!same("revision", "viewer", "step", "revealed", "yet_to_pick")) {
    const events = scene.log.find(({ step }) => step === scene.step)?.events.map(({ text }) => text) ?? [];
    $("announcer").textContent = [...events, headline(scene), scene.why].join("\n");
  }
  const steps = Math.abs(scene.step - before?.step);
  render(steps > 0 && steps <= MAX_STEPS_ANIMATED);
  const litRow = $("stage").querySelector(".row:has(.face.lit)");
  if (!same("round", "viewer")) litRow?.scrollIntoView({ block: "nearest" });
  showHistoryKeepingFocus();
  rememberScene(token, scene, turned);
  if (!before && scene.role === "host" && !scene.latest) page.share();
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
  const wasPlaying = Boolean(focused?.closest("#stage, #panels, #prompt, #reader"));
  const scrolled = [...$("prompt").querySelectorAll(SCROLLERS)].map(({ scrollTop }) => scrollTop);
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
  showPanels(scene, rowOffers(page));
  board.highlight(builder, new Set(offeredWords(builder)), page.hintedMove?.words ?? []);
  fill($("prompt"), promptFor(page));
  $("prompt").classList.toggle("your-turn", builder.candidates.length > 0);
  showNews(scene, page.rules);
  fit();
  // The buttons stay where they are while items are chosen.
  if (builder.groups.some(({ selection }) => selection))
    $("prompt").querySelectorAll(SCROLLERS).forEach((box, index) => (box.scrollTop = scrolled[index] ?? 0));
  if (!focusKey(key) && wasPlaying) nextFocus(byKeyboard).focus({ preventScroll: true });
}

function fit() {
  fitNews();
  fitPanels();
  redrawReader();
}

// While there is no move to make, the focus rests on the prompt itself, where a stray Enter does nothing.
function nextFocus(byKeyboard) {
  // A search box gets the focus only from the keyboard, since on a phone it would open the on-screen one.
  const choice = $("prompt").querySelector(byKeyboard ? ".choice" : "button.choice");
  const card = byKeyboard ? $("stage").querySelector(".face.lit") : null;
  return (page.builder.candidates.length && (board.tabStop ?? card ?? choice)) || $("prompt");
}

addEventListener("keydown", (event) => {
  if (event.repeat && ["Enter", " "].includes(event.key) && !event.target.matches("input"))
    return event.preventDefault();
  if (!page.scene || event.altKey !== event.ctrlKey || event.metaKey || document.querySelector("dialog")) return;
  if (event.target.matches("input") && event.key !== "Escape") return;
  const commands = {
    escape: () => closeReader() || page.back(),
    backspace: page.back,
    u: page.undo,
    h: page.hint,
    "[": () => page.stepBy(-1),
    "]": () => page.stepBy(1),
  };
  commands[event.key.toLowerCase()]?.(event);
});
addEventListener("resize", fit);
// On a phone, the play has the height that mistakes and warnings leave.
new ResizeObserver(() => {
  $("play").style.setProperty("--reports", `${$("reports").offsetHeight}px`);
  fit();
}).observe($("reports"));
poll(show);
