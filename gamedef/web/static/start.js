// The start page: the games on offer, this browser's recent tables, and opening a saved game.

import { HttpError, errorMessage, fetchJson, fetchWithRetry } from "./api.js";
import { $, button, buttonRow, dialog, fill, h, icon, showProblem, showWarnings, spaced, withCode } from "./dom.js";
import { SetupForm, playerCount, thumbnail, whereRadios } from "./setup.js";
import { recentTables, rememberTable } from "./storage.js";

const MAX_PARALLEL_PREVIEWS = 4; // a browser has six connections to a server, and a click must find one free

const previews = new Map();
let catalogue;

function previewOf(name) {
  if (!previews.has(name)) previews.set(name, fetchWithRetry(`/api/games/${encodeURIComponent(name)}`));
  return previews.get(name);
}

function showError(title, error) {
  const text = errorMessage(error);
  const isDiagnostic = text.includes("\n"); // its columns must line up
  dialog(title, isDiagnostic ? h("pre", { class: "error" }, text) : h("p", { class: "error" }, withCode(text)));
}

async function openSetup(name) {
  try {
    const preview = await previewOf(name);
    if (document.querySelector("dialog")) return;
    const box = dialog("", new SetupForm(name, catalogue, preview).element);
    box.classList.add("wide");
    box.setAttribute("aria-label", preview.title);
  } catch (error) {
    showError("This game does not load", error);
  }
}

const caption = (title, note) => h("span", { class: "caption" }, h("strong", {}, title), h("small", {}, note));

function showLibrary() {
  const cards = catalogue.games.map((name) => {
    const placeholder = [h("div", { class: "thumbnail loading" }), caption(spaced(name), "…")];
    return button(`game ${name}`, () => openSetup(name), { class: "game card", "data-game": name }, placeholder);
  });
  for (const card of cards) $("games").append(h("li", {}, card));
  $("library").hidden = false;
  $("search").addEventListener("input", () => filterCards(cards));
  const queue = [...cards];
  for (let started = 0; started < MAX_PARALLEL_PREVIEWS; started++) loadPreviews(queue, cards);
}

function filterCards(cards) {
  const words = $("search").value.toLowerCase().split(/\s+/);
  for (const card of cards) {
    const text = `${card.dataset.game} ${card.lastChild.textContent} ${card.dataset.about ?? ""}`.toLowerCase();
    card.parentElement.hidden = !words.every((word) => text.includes(word));
  }
  $("no-matches").hidden = cards.some((card) => !card.parentElement.hidden);
}

async function loadPreviews(queue, cards) {
  while (queue.length) {
    const card = queue.shift();
    try {
      const preview = await previewOf(card.dataset.game);
      fill(card, thumbnail(preview), caption(preview.title, playerCount(preview))).dataset.about = preview.about;
    } catch {
      fill(card, h("div", { class: "thumbnail" }), caption(spaced(card.dataset.game), "does not load"));
    }
    filterCards(cards); // the search also looks at a preview's words
  }
}

// When the server was given one definition, shows its form, and updates it whenever the file is edited.
async function watchDefinition() {
  const [name] = catalogue.games;
  const setup = new SetupForm(name, catalogue, await previewOf(name));
  fill($("single"), setup.element).hidden = false;
  for (;;) {
    showProblem("The definition has a mistake. New tables use the last good one.", catalogue.problem);
    showWarnings(catalogue.warnings);
    const update = await fetchWithRetry(`/api/games?after=${catalogue.tag}`);
    if (!update) continue;
    if (!update.watching || update.games[0] !== name) return location.reload(); // another server has taken the port
    catalogue = update;
    await setup.reload();
  }
}

function showRecent() {
  const entry = ({ token, title, note, company, time }) => {
    const date = time && new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const lines = [note, company, date].map((text) => text && h("small", {}, text));
    const forget = () => (rememberTable(token, null), showRecent());
    return h(
      "li",
      { class: "card" },
      h("a", { href: `/table/${encodeURIComponent(token)}` }, h("strong", {}, title), lines),
      button(`forget ${token}`, forget, { class: "plain", "aria-label": `Forget ${title}` }, icon("close")),
    );
  };
  const tables = recentTables().sort((a, b) => Boolean(a.finished) - Boolean(b.finished));
  fill($("recent"), h("h2", {}, "Your tables"), h("ul", {}, tables.map(entry))).hidden = !tables.length;
}

async function upload(file) {
  const send = async (apart) => {
    try {
      if (file.size > catalogue.upload_bytes) {
        throw new HttpError(413, `That file is over the limit of ${catalogue.upload_bytes >> 10} KB for a saved game.`);
      }
      const { token } = await fetchJson(`/api/uploads${apart ? "?apart" : ""}`, { body: file });
      location.assign(`/table/${token}`);
    } catch (error) {
      showError(file.name, error);
    }
  };
  if ((await countHumans(file)) < 2) return send(false);
  let where = "together";
  const choices = whereRadios("place", where, (to) => (where = to));
  const proceed = button("go on", () => (box.close(), send(where === "apart")), { class: "primary" }, "Go on");
  const box = dialog(file.name, choices, buttonRow(proceed));
}

async function countHumans(file) {
  try {
    const { seats } = JSON.parse(await file.slice(0, catalogue.upload_bytes).text());
    return Object.values(seats).filter((who) => who === "human").length;
  } catch {
    return 0; // the server will say what is wrong
  }
}

addEventListener("pageshow", showRecent);
showRecent();
try {
  catalogue = await fetchWithRetry("/api/games");
  const uploadButton = button("upload", () => $("file").click(), {}, icon("upload"), "Open a saved game");
  fill($("tools"), uploadButton);
  $("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await upload(target.files[0]);
    target.value = "";
  });
  await (catalogue.watching ? watchDefinition() : showLibrary());
} catch (error) {
  showProblem("This page cannot be shown", errorMessage(error));
}
