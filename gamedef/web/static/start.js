// The start page: the games on offer, the tables that this browser has been at, and saved games.

import { Refusal, ask, explained, once, recentTables, rememberTable } from "./api.js";
import { $, button, dialog, fill, h, icon, showProblem, spaced } from "./dom.js";
import { Setup, WHERE, playerCount, radios, thumbnail } from "./setup.js";

const AT_ONCE = 4; // a browser has six connections to a server, and a click must find one free

const previews = new Map();
let catalogue;

function previewOf(name) {
  if (!previews.has(name)) previews.set(name, ask(`/api/games/${encodeURIComponent(name)}`));
  return previews.get(name);
}

function showRefusal(title, error) {
  dialog(title, h("pre", { class: "refusal" }, explained(error)));
}

async function choose(name) {
  try {
    const preview = await previewOf(name);
    if (document.querySelector("dialog")) return;
    const box = dialog("", new Setup(name, catalogue, preview).element);
    box.classList.add("wide");
    box.setAttribute("aria-label", preview.title);
  } catch (error) {
    showRefusal("This game does not load", error);
  }
}

function showLibrary() {
  const caption = (title, note) => h("span", { class: "caption" }, h("strong", {}, title), h("small", {}, note));
  const cards = catalogue.games.map((name) => {
    const waiting = [h("div", { class: "thumbnail waiting" }), caption(spaced(name), "…")];
    return button(`game ${name}`, () => choose(name), { class: "game card", "data-game": name }, waiting);
  });
  fill(
    $("games"),
    cards.map((card) => h("li", {}, card)),
  );
  $("library").hidden = false;

  const search = () => {
    const words = $("search").value.toLowerCase().split(/\s+/);
    for (const card of cards) {
      const text = `${card.dataset.game} ${card.lastChild.textContent} ${card.dataset.about ?? ""}`.toLowerCase();
      card.parentElement.hidden = !words.every((word) => text.includes(word));
    }
    $("none").hidden = cards.some((card) => !card.parentElement.hidden);
  };
  $("search").addEventListener("input", search);

  const queue = [...cards];
  Array.from({ length: AT_ONCE }, async () => {
    for (let card; (card = queue.shift()); search()) {
      try {
        const preview = await previewOf(card.dataset.game);
        fill(card, thumbnail(preview), caption(preview.title, playerCount(preview))).dataset.about = preview.about;
      } catch {
        fill(card, h("div", { class: "thumbnail" }), caption(spaced(card.dataset.game), "does not load"));
      }
    }
  });
}

async function followDefinition() {
  const [name] = catalogue.games;
  const setup = new Setup(name, catalogue, await previewOf(name));
  fill($("single"), setup.element).hidden = false;
  for (;;) {
    showProblem("The definition has a mistake. New tables use the last good one.", catalogue.problem);
    const news = await ask(`/api/games?after=${catalogue.tag}`);
    if (!news) continue;
    if (!news.watching || news.games[0] !== name) return location.reload(); // another server has taken the port
    catalogue = news;
    await setup.reload();
  }
}

function showRecent() {
  const entry = ({ token, title, note }) => {
    const forget = () => (rememberTable(token, null), showRecent());
    return h(
      "li",
      { class: "card" },
      h("a", { href: `/table/${encodeURIComponent(token)}` }, h("strong", {}, title), h("small", {}, note)),
      button(`forget ${token}`, forget, { class: "plain", "aria-label": `Forget ${title}` }, icon("close")),
    );
  };
  const tables = recentTables();
  fill($("recent"), h("h2", {}, "Your tables"), h("ul", {}, tables.map(entry))).hidden = !tables.length;
}

async function upload(file) {
  const send = async (apart) => {
    try {
      if (file.size > catalogue.upload_bytes) {
        throw new Refusal(413, `It is larger than the limit of ${catalogue.upload_bytes >> 10} KB.`);
      }
      const { token } = await once(`/api/uploads${apart ? "?apart" : ""}`, { body: file });
      location.assign(`/table/${token}`);
    } catch (error) {
      showRefusal(`${file.name} cannot be opened`, error);
    }
  };
  if ((await peopleIn(file)) < 2) return send(false);
  let where = "together";
  const box = dialog(
    file.name,
    radios("place", "The people play", WHERE, where, (to) => (where = to)),
    h(
      "p",
      { class: "buttons" },
      button("go on", () => (box.close(), send(where === "apart")), { class: "primary" }, "Go on"),
    ),
  );
}

async function peopleIn(file) {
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
  catalogue = await ask("/api/games");
  fill(
    $("tools"),
    button("upload", () => $("file").click(), {}, icon("upload"), "Open a saved game"),
  );
  $("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await upload(target.files[0]);
    target.value = "";
  });
  await (catalogue.watching ? followDefinition() : showLibrary());
} catch (error) {
  showProblem("This page cannot be shown", explained(error));
}
