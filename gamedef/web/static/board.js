// The board: highlights the targets (cells, gates and arrows) that may be clicked next, and handles the keyboard.

import { fill, parseSvg, spaced, svg } from "./dom.js";

const TARGETS = "[data-cell], [data-word]";
const MAX_ZOOM = 2;
const MAX_OUTLINED = 24; // more legal cells than this get dots, since outlines would hide the board
const wordOf = (target) => target.dataset.cell ?? target.dataset.word;
const isCell = (target) => "cell" in target.dataset;

export class Board {
  #markup = "";
  #targets = [];
  #legalCells = []; // as {target, x, y}, in reading order
  #overlay = svg("g", { class: "overlay", "aria-hidden": "true" });
  #cursor = svg("g", { class: "cursor", "aria-hidden": "true" });
  #lastFocus = null; // the centre of the target that last had the focus

  constructor(stage, onpick) {
    this.stage = stage;
    stage.addEventListener("click", (event) => {
      const target = event.target.closest(TARGETS);
      if (target) onpick(wordOf(target), isCell(target), event);
    });
    stage.addEventListener("keydown", (event) => {
      const target = event.target.closest(TARGETS);
      if (!target || event.altKey || event.ctrlKey || event.metaKey) return;
      const next = this.#neighbour(target, event.key);
      if (next) next.focus();
      else if (["Enter", " "].includes(event.key)) onpick(wordOf(target), isCell(target), event);
      else return;
      event.preventDefault();
    });
    stage.addEventListener("focusin", ({ target }) => target.matches(TARGETS) && this.#focused(target));
    stage.addEventListener("focusout", () => fill(this.#cursor));
  }

  draw(markup) {
    if (markup === this.#markup) return;
    this.#markup = markup;
    if (!markup) return (this.#targets = []);
    const root = parseSvg(markup);
    fill(this.stage, root);
    const { width, height } = root.viewBox.baseVal;
    this.stage.style.setProperty("--aspect-ratio", width / height);
    this.stage.style.setProperty("--max-width", `${width * MAX_ZOOM}px`);
    this.#targets = [...root.querySelectorAll(TARGETS)];
    // Most highlights go in a layer above all the cells. Inside a cell, a neighbour would cover half of an outline.
    this.#targets[0]?.parentElement.append(this.#overlay, this.#cursor);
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
      target.setAttribute("role", legal ? "button" : "img");
      for (const [name, value] of Object.entries({ tabindex: "-1", "data-key": `cell ${word}` })) {
        if (actions) target.setAttribute(name, value);
        else target.removeAttribute(name);
      }
      if (chosen) marks.push(outline(target, "chosen-outline"));
      target.querySelector(".legal-outline")?.remove();
      if (actions) {
        legalCells.push(target);
        if (builder.cells.size > MAX_OUTLINED) marks.push(dot(target));
        else firstContent(target).before(outline(target, "legal-outline"));
        if (!actions.includes(mainAction)) marks.push(actionTag(target, spaced(actions[0])));
      } else if (legal && target.matches(".gate")) marks.push(outline(target, "legal-outline"));
      if (hintedWords.includes(word)) marks.push(outline(target, "hinted"));
    }
    fill(this.#overlay, marks);
    this.#legalCells = legalCells
      .map((target) => ({ target, ...boxOf(target) }))
      .sort((a, b) => a.y - b.y || a.x - b.x);
    this.tabStop?.setAttribute("tabindex", "0");
  }

  // The only cell in the tab order: the legal one nearest to where the focus last was.
  get tabStop() {
    const from = this.#lastFocus ?? this.#legalCells[0];
    return minBy(this.#legalCells, ({ x, y }) => Math.hypot(x - from.x, y - from.y))?.target;
  }

  #focused(target) {
    this.#lastFocus = boxOf(target);
    for (const cell of this.#legalCells) cell.target.setAttribute("tabindex", cell.target === target ? "0" : "-1");
    fill(this.#cursor, target.matches(":focus-visible") && outline(target, "focus"));
  }

  // The cell to which a key moves the focus. Left and right follow reading order, so every legal cell can be reached.
  #neighbour(target, key) {
    const index = this.#legalCells.findIndex((cell) => cell.target === target);
    const order = { ArrowRight: (index + 1) % this.#legalCells.length, ArrowLeft: index - 1, Home: 0, End: -1 };
    if (key in order) return this.#legalCells.at(order[key])?.target;
    const [direction, from] = [{ ArrowDown: 1, ArrowUp: -1 }[key], this.#legalCells[index]];
    if (!direction || !from) return null;
    const beyond = this.#legalCells.filter(({ y }) => (y - from.y) * direction > 1);
    return minBy(beyond, ({ x, y }) => Math.abs(y - from.y) + 2 * Math.abs(x - from.x))?.target ?? target;
  }
}

const minBy = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);

// The first element after a cell's background. An outline is inserted before it, so that it hides no piece or label.
const firstContent = (cell) => cell.querySelector(":scope > :is(g, text, circle, .hit)");

// A target's centre and size.
function boxOf(target) {
  const { x, y, width, height } = target.querySelector(".hit").getBBox();
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2), width, height };
}

// Two strokes, light and dark, so that it shows on any background. The CSS gives each kind a colour and a pattern.
function outline(target, kind) {
  const d = target.querySelector(".hit").getAttribute("d");
  const { x, y, width, height } = boxOf(target);
  const inset = kind === "legal-outline" || kind === "chosen-outline" ? 7 : 0;
  const [scaleX, scaleY] = [width, height].map((size) => Math.max(0.7, 1 - inset / size));
  const transform = isCell(target) && `translate(${x} ${y}) scale(${scaleX} ${scaleY}) translate(${-x} ${-y})`;
  return svg("g", { class: kind, transform }, svg("path", { d, class: "under" }), svg("path", { d, class: "over" }));
}

function dot(target) {
  const { x, y } = boxOf(target);
  return svg("circle", { class: "dot", cx: x, cy: y, r: 5.5 });
}

// Names the action on a cell where a click would not play the main action.
function actionTag(target, text) {
  const { x, y, height } = boxOf(target);
  const width = 10 + 7 * Math.min(text.length, 10);
  const box = svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 });
  const label = svg("text", { y: 4 }, text.length > 10 ? `${text.slice(0, 9)}…` : text);
  return svg("g", { class: "action-tag", transform: `translate(${x} ${y - height / 2 + 9})` }, box, label);
}
