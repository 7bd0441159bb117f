// The board: lights up what may be clicked next, and lets the keyboard reach it.

import { drawing, fill, s, spaced } from "./dom.js";

const PARTS = "[data-cell], [data-word]";
const MOST_MAGNIFIED = 2;
const MOST_OUTLINED = 24; // more outlines would hide the board
const wordOf = (part) => part.dataset.cell ?? part.dataset.word;

export class Board {
  #markup = "";
  #parts = [];
  #lit = [];
  #overlay = s("g", { class: "overlay", "aria-hidden": "true" });
  #cursor = s("g", { class: "cursor", "aria-hidden": "true" });
  #place = null; // where the keyboard last was

  constructor(stage, onpick) {
    this.stage = stage;
    stage.addEventListener("click", (event) => {
      const part = event.target.closest(PARTS);
      if (part) onpick(wordOf(part), "cell" in part.dataset, event);
    });
    stage.addEventListener("keydown", (event) => {
      const part = event.target.closest(PARTS);
      if (!part || event.altKey || event.ctrlKey || event.metaKey) return;
      const next = this.#neighbour(part, event.key);
      if (next) next.focus();
      else if (["Enter", " "].includes(event.key)) onpick(wordOf(part), "cell" in part.dataset, event);
      else return;
      event.preventDefault();
    });
    stage.addEventListener("focusin", ({ target }) => target.matches(PARTS) && this.#enter(target));
    stage.addEventListener("focusout", () => fill(this.#cursor));
  }

  draw(markup) {
    if (markup === this.#markup) return;
    this.#markup = markup;
    if (!markup) return (this.#parts = []);
    const svg = drawing(markup);
    fill(this.stage, svg);
    const { width, height } = svg.viewBox.baseVal;
    this.stage.style.setProperty("--shape", width / height);
    this.stage.style.setProperty("--widest", `${width * MOST_MAGNIFIED}px`);
    this.#parts = [...svg.querySelectorAll(PARTS)];
    // Most marks lie above every cell, since a neighbour would cover half of a cell's own outline.
    this.#parts[0]?.parentElement.append(this.#overlay, this.#cursor);
  }

  // `words` are those of gates and arrows; `hinted` the words of a hint.
  light(builder, words, hinted) {
    const chosen = builder.chosen.filter(({ parameter }) => parameter.cell).map(({ word }) => word);
    const usual = builder.groups.find((group) => group.parameter?.cell)?.action;
    const marks = [];
    this.#lit = [];
    for (const part of this.#parts) {
      const [word, isCell] = [wordOf(part), "cell" in part.dataset];
      const legal = isCell ? builder.cells.has(word) : words.has(word);
      const picked = isCell && chosen.includes(word);
      part.classList.toggle("legal", legal);
      part.classList.toggle("chosen", picked);
      const attributes = { role: legal ? "button" : "img", tabindex: legal && isCell && "-1" };
      for (const [name, value] of Object.entries({ ...attributes, "data-key": legal && isCell && `cell ${word}` })) {
        value ? part.setAttribute(name, value) : part.removeAttribute(name);
      }
      if (legal && isCell) this.#lit.push(part);
      if (picked) marks.push(outline(part, "picked"));
      const isCrowded = isCell && builder.cells.size > MOST_OUTLINED;
      part.querySelector(".open")?.remove();
      if (legal && isCrowded) marks.push(dot(part));
      else if (legal && isCell) contentsOf(part).before(outline(part, "open"));
      else if (legal && part.matches(".gate")) marks.push(outline(part, "open"));
      if (legal && isCell && !builder.cells.get(word).includes(usual)) {
        marks.push(flag(part, spaced(builder.cells.get(word)[0]))); // a click here plays another action
      }
      if (hinted.includes(word)) marks.push(outline(part, "hinted"));
    }
    fill(this.#overlay, marks);
    this.#lit = this.#lit.map((part) => ({ part, ...middle(part) })).sort((a, b) => a.y - b.y || a.x - b.x);
    this.entry?.setAttribute("tabindex", "0");
  }

  // The one cell at which Tab stops: the lit one nearest to where the keyboard was.
  get entry() {
    const from = this.#place ?? this.#lit[0];
    return least(this.#lit, ({ x, y }) => Math.hypot(x - from.x, y - from.y))?.part;
  }

  #enter(part) {
    this.#place = middle(part);
    for (const lit of this.#lit) lit.part.setAttribute("tabindex", lit.part === part ? "0" : "-1");
    fill(this.#cursor, part.matches(":focus-visible") && outline(part, "focus"));
  }

  // Left and right go through every lit cell in reading order, so none is out of reach.
  #neighbour(part, key) {
    const at = this.#lit.findIndex((lit) => lit.part === part);
    const order = { ArrowRight: (at + 1) % this.#lit.length, ArrowLeft: at - 1, Home: 0, End: -1 };
    if (key in order) return this.#lit.at(order[key])?.part;
    const [way, from] = [{ ArrowDown: 1, ArrowUp: -1 }[key], this.#lit[at]];
    if (!way || !from) return null;
    const beyond = this.#lit.filter(({ y }) => (y - from.y) * way > 1);
    return least(beyond, ({ x, y }) => Math.abs(y - from.y) + 2 * Math.abs(x - from.x))?.part ?? part;
  }
}

const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);

// The first thing that lies on a cell's ground. A light goes under it, so as to hide no piece and no figure.
const contentsOf = (cell) => cell.querySelector(":scope > :is(g, text, circle, .hit)");

function middle(part) {
  const { x, y, width, height } = part.querySelector(".hit").getBBox();
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2), width, height };
}

// A light line on a dark one shows on any ground, and each kind has its own pattern as well as its own colour.
function outline(part, kind) {
  const d = part.querySelector(".hit").getAttribute("d");
  const { x, y, width, height } = middle(part);
  const inset = kind === "open" || kind === "picked" ? 7 : 0;
  const [across, down] = [width, height].map((size) => Math.max(0.7, 1 - inset / size));
  const isOneShape = "cell" in part.dataset;
  const transform = isOneShape && `translate(${x} ${y}) scale(${across} ${down}) translate(${-x} ${-y})`;
  return s("g", { class: kind, transform }, s("path", { d, class: "under" }), s("path", { d, class: "over" }));
}

function dot(part) {
  const { x, y } = middle(part);
  return s("circle", { class: "dot", cx: x, cy: y, r: 5.5 });
}

function flag(part, text) {
  const { x, y, height } = middle(part);
  const width = 10 + 7 * Math.min(text.length, 10);
  const plate = s("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 });
  const words = s("text", { y: 4 }, text.length > 10 ? `${text.slice(0, 9)}…` : text);
  return s("g", { class: "flag", transform: `translate(${x} ${y - height / 2 + 9})` }, plate, words);
}
