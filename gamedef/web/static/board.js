// The board: highlights the targets (cells, gates and arrows) that may be clicked next, and handles the keyboard.

import { fill, parseSvg, spaced, svg } from "./dom.js";
import { boxOf, distance, landings, minBy, turnRound } from "./geometry.js";
import { animate, survey } from "./motion.js";

const TARGETS = "[data-cell], [data-word]";
const MAX_ZOOM = 2;
const INSET = 7; // of an outline, so that those of neighbours do not touch
const MAX_OUTLINED = 24; // more legal cells than this get dots, since outlines would hide the board
const wordOf = (target) => target.dataset.cell ?? target.dataset.word;
const isCell = (target) => "cell" in target.dataset;

export class Board {
  #markup = "";
  #turned = false;
  #board = null; // the group that holds the cells
  #landings = null; // from geometry.js
  #falls = true; // whether pieces fall down columns, as far as every picture and choice so far suggests
  #hasFallen = false; // whether a choice has borne that out
  #column = null; // the x that Up and Down keep to
  #targets = [];
  #legalCells = []; // as {target, x, y}, in reading order
  #overlay = svg("g", { class: "overlay", "aria-hidden": "true" });
  #cursor = svg("g", { class: "cursor", "aria-hidden": "true" });
  #lastFocus = null; // the centre of the target that last had the focus

  constructor(stage, onpick) {
    this.stage = stage;
    stage.addEventListener("click", (event) => {
      const target = event.target.closest(TARGETS);
      if (target) onpick(wordOf(this.#landing(target) ?? target), isCell(target), event);
    });
    stage.addEventListener("pointerover", ({ target }) => {
      stage.querySelector(".aimed")?.classList.remove("aimed");
      this.#landing(target.closest(TARGETS))?.classList.add("aimed");
    });
    stage.addEventListener("keydown", (event) => {
      const target = event.target.closest(TARGETS);
      if (!target || event.altKey || event.ctrlKey || event.metaKey) return;
      const next = this.#neighbour(target, event.key);
      const column = ["ArrowUp", "ArrowDown"].includes(event.key) ? this.#column : null;
      if (next) {
        next.focus();
        this.#column = column ?? this.#column;
      } else if (["Enter", " "].includes(event.key)) onpick(wordOf(target), isCell(target), event);
      else return;
      event.preventDefault();
    });
    stage.addEventListener("focusin", ({ target }) => target.matches(TARGETS) && this.#focused(target));
    stage.addEventListener("focusout", () => fill(this.#cursor));
  }

  // `turn(isFar)` says whether to turn the board round. With `moved`, pieces move there from the last picture.
  draw(markup, turn, moved) {
    if (markup === this.#markup && (!markup || turn(this.#board.matches(".far")) === this.#turned)) return;
    const slides = moved && this.#markup && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const before = slides && survey(this.#board);
    this.#markup = markup;
    if (!markup) return (this.#targets = []);
    const root = parseSvg(markup);
    this.#board = root.querySelector(".board");
    this.#turned = turn(this.#board.matches(".far"));
    if (this.#turned) turnRound(root);
    fill(this.stage, root);
    const { width, height } = root.viewBox.baseVal;
    this.stage.parentElement.style.setProperty("--aspect-ratio", width / height);
    this.stage.style.setProperty("--max-width", `${width * MAX_ZOOM}px`);
    this.#targets = [...root.querySelectorAll(TARGETS)];
    // Most highlights go in a layer above all the cells. Inside a cell, a neighbour would cover half of an outline.
    this.#board.append(this.#overlay, this.#cursor);
    this.#landings = this.#falls ? landings(this.#board) : null;
    this.#falls = Boolean(this.#landings);
    const top = this.#falls && this.#hasFallen ? this.#board.getBBox().y : null;
    if (before) animate(this.#board, before, survey(this.#board), top);
  }

  get turned() {
    return this.#turned;
  }

  // The legal cell for which a click higher up its column stands.
  #landing(target) {
    const landing = this.#falls && this.#landings?.get(target);
    return landing && landing.matches(".legal") ? landing : null;
  }

  // `legalPaths` names the gates and arrows that may be clicked.
  highlight(builder, legalPaths, hintedWords) {
    const chosenCells = builder.chosen.filter(({ parameter }) => parameter.cell).map(({ word }) => word);
    const mainAction = builder.cellGroups[0]?.action;
    const marks = [];
    const legalCells = [];
    for (const target of this.#targets) {
      const word = wordOf(target);
      const actions = isCell(target) && builder.cells.get(word); // for a legal cell, the actions that take it
      const legal = isCell(target) ? Boolean(actions) : legalPaths.has(word);
      const chosen = isCell(target) && chosenCells.includes(word);
      target.classList.toggle("legal", legal);
      target.classList.toggle("chosen", chosen);
      const isItem = chosen && builder.items.some((item) => item.word === word); // it can be unchosen
      target.setAttribute("role", legal || isItem ? "button" : "img");
      for (const [name, value] of Object.entries({ tabindex: "-1", "data-key": `cell ${word}` })) {
        if (actions || isItem) target.setAttribute(name, value);
        else target.removeAttribute(name);
      }
      if (chosen) marks.push(outline(target, "chosen-outline"));
      target.querySelector(".legal-outline")?.remove();
      if (actions || isItem) legalCells.push(target);
      if (actions) {
        if (builder.cells.size > MAX_OUTLINED) marks.push(dot(target));
        else firstContent(target).before(outline(target, "legal-outline"));
        if (!actions.includes(mainAction)) marks.push(actionTag(target, spaced(actions[0]), this.#turned));
      } else if (legal && target.matches(".gate")) marks.push(outline(target, "legal-outline"));
      if (hintedWords.includes(word)) marks.push(outline(target, "hinted", 0));
    }
    fill(this.#overlay, marks);
    if (this.#falls && legalCells.length && !builder.started) {
      const lowest = new Set(this.#landings.values());
      this.#falls = this.#hasFallen = lowest.size === legalCells.length && legalCells.every((cell) => lowest.has(cell));
    }
    this.#legalCells = legalCells
      .map((target) => ({ target, ...this.#onScreen(target) }))
      .sort((a, b) => a.y - b.y || a.x - b.x);
    this.tabStop?.setAttribute("tabindex", "0");
  }

  // The only cell in the tab order: the legal one nearest to where the focus last was.
  get tabStop() {
    const from = this.#lastFocus ?? this.#legalCells[0];
    return minBy(this.#legalCells, (cell) => distance(cell, from))?.target;
  }

  #onScreen(target) {
    const { x, y, width } = boxOf(target);
    return this.#turned ? { x: -x, y: -y, width } : { x, y, width };
  }

  #focused(target) {
    this.#lastFocus = this.#onScreen(target);
    this.#column = this.#lastFocus.x;
    for (const cell of this.#legalCells) cell.target.setAttribute("tabindex", cell.target === target ? "0" : "-1");
    fill(this.#cursor, target.matches(":focus-visible") && outline(target, "focus", 0));
  }

  // The cell to which a key moves the focus. Left and right follow reading order, so every legal cell can be reached.
  #neighbour(target, key) {
    const index = this.#legalCells.findIndex((cell) => cell.target === target);
    const order = { ArrowRight: (index + 1) % this.#legalCells.length, ArrowLeft: index - 1, Home: 0, End: -1 };
    if (key in order) return this.#legalCells.at(order[key])?.target;
    const [direction, from] = [{ ArrowDown: 1, ArrowUp: -1 }[key], this.#legalCells[index]];
    if (!direction || !from) return null;
    const beyond = this.#legalCells.filter(({ y }) => (y - from.y) * direction > 1);
    // Half a cell aside counts as straight on, since hexagons lie so.
    const aside = (x) => Math.max(0, Math.abs(x - from.x) - from.width / 2);
    const cost = ({ x, y }) => Math.abs(y - from.y) + 3 * aside(x) + Math.abs(x - this.#column) / 100;
    return minBy(beyond, cost)?.target ?? target;
  }
}

// A piece fills a round cell, and would hide an outline inside it.
const hasRoundPiece = (cell) =>
  Boolean(cell.querySelector("[data-piece]")) && cell.querySelector(".hit").getAttribute("d").includes("a");

// The first element after a cell's background. An outline is inserted before it, so that it hides no piece or label.
const firstContent = (cell) => cell.querySelector(":scope > :is(g, text, circle, .hit)");

// Two strokes, light and dark, so that it shows on any background. The CSS gives each kind a colour and a pattern.
function outline(target, kind, inset = hasRoundPiece(target) ? 0 : INSET) {
  const d = target.querySelector(".hit").getAttribute("d");
  const { x, y, width, height } = boxOf(target);
  const [scaleX, scaleY] = [width, height].map((size) => Math.max(0.7, 1 - inset / size));
  const transform = isCell(target) && `translate(${x} ${y}) scale(${scaleX} ${scaleY}) translate(${-x} ${-y})`;
  const strokes = ["under", "over"].map((layer) => svg("path", { d, class: layer }));
  return svg("g", { class: [kind, width > 1.5 * height && "wide"], transform }, strokes);
}

function dot(target) {
  const { x, y } = boxOf(target);
  return svg("circle", { class: "dot", cx: x, cy: y, r: 5.5 });
}

// Names the action on a cell where a click would not play the main action.
function actionTag(target, text, turned) {
  const { x, y, height } = boxOf(target);
  const width = 10 + 7 * Math.min(text.length, 10);
  const box = svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 });
  const label = svg("text", { y: 4 }, text.length > 10 ? `${text.slice(0, 9)}…` : text);
  const transform = `translate(${x} ${y}) rotate(${turned ? 180 : 0}) translate(0 ${9 - height / 2})`;
  return svg("g", { class: "action-tag", transform }, box, label);
}
