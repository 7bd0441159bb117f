// Shows how one picture of a board became the next: pieces slide, rings turn, and what is taken fades.
// It knows no rules. It compares the pictures, helped by the cells, gates and arrows of the last move.

import { svg } from "./dom.js";
import { boxOf, distance, minBy } from "./geometry.js";

const TIMING = { duration: 380, easing: "ease-in-out" };
const ARC_FRAMES = 10;
const MAX_MOVING = 80;

// Where the pieces are, in the board's own coordinates. `board` must be in the document.
export function survey(board) {
  const toBoard = board.getCTM().inverse();
  const pieces = (element, cell) =>
    [...element.querySelectorAll("[data-piece]")].flatMap((drawn) => {
      const { a, b, c, d, e: x, f: y } = toBoard.multiply(drawn.firstElementChild.getCTM());
      const piece = { name: drawn.dataset.piece, drawn, cell, x, y, transform: `matrix(${[a, b, c, d, 0, 0]})` };
      return Array.from({ length: Math.min(drawn.dataset.count, MAX_MOVING) }, () => ({ ...piece }));
    });
  const cells = [...board.querySelectorAll(".cell")];
  return cells.map((element, cell) => ({ element, last: element.matches(".last"), pieces: pieces(element, cell) }));
}

// `before` and `after` are surveys. With `dropFrom`, a new piece falls from that height.
export function animate(board, before, after, dropFrom) {
  if (before.length !== after.length) return;
  const { slides, added, taken, turned = [] } = alongPaths(board, before, after) ?? byDifference(before, after);
  if (slides.length + added.length + taken.length > MAX_MOVING) return;
  const isPolar = board.matches(".polar");
  // A copy moves above all the cells, since in its own cell a piece would pass under the others.
  const fly = (piece, frames, replacesIt = true) => {
    const copy = piece.drawn.firstElementChild.cloneNode(true);
    copy.setAttribute("transform", piece.transform);
    const flight = board.appendChild(svg("g", { class: "flight", "aria-hidden": "true" }, copy));
    const animation = flight.animate(frames, TIMING);
    animation.onfinish = animation.oncancel = () => flight.remove();
    if (replacesIt && piece.drawn.dataset.count === "1") piece.drawn.animate({ opacity: [0, 0] }, TIMING);
  };
  for (const piece of taken) fly(piece, [at(piece), { ...at(piece, 0.6), opacity: 0 }], false);
  for (const [from, to] of slides) fly(to, (isPolar ? arc(from, to) : [from, to]).map((point) => at(point)));
  for (const piece of added) {
    const start = dropFrom === null ? { ...at(piece, 1.5), opacity: 0 } : at({ x: piece.x, y: dropFrom });
    fly(piece, [start, at(piece)]);
  }
  for (const [from, to] of isPolar ? turned : []) {
    const [start, end] = [from, to].map((cell) => boxOf(after[cell].element));
    if (!onOneRing(start, end)) continue;
    for (const ground of after[to].element.querySelectorAll(":scope > path:not(.hit)")) {
      ground.animate({ rotate: [`${angle(end, start)}rad`, "0rad"] }, TIMING);
    }
  }
}

const at = ({ x, y }, scale = 1) => ({ transform: `translate(${x}px, ${y}px) scale(${scale})` });

// The centre of a polar board is the origin.
const onOneRing = (a, b) => Math.abs(Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y)) < 3;
const angle = (from, to) => Math.atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y);

function arc(from, to) {
  if (!onOneRing(from, to)) return [from, to];
  return Array.from({ length: ARC_FRAMES + 1 }, (_, frame) => {
    const turn = (angle(from, to) * frame) / ARC_FRAMES;
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    return { x: from.x * cos - from.y * sin, y: from.x * sin + from.y * cos };
  });
}

// Tries whether a turn along the last move's arrow, a push from its gate, or both, give the new picture.
// A difference alone would miss a piece that takes the place of its like.
function alongPaths(board, before, after) {
  const [gate, arrow] = [".gate.last", ".arrow.last"].map((selector) => board.querySelector(selector));
  const cellsOf = (path) => path.dataset.cells.split(" ").map(Number);
  for (const paths of [[arrow], [gate], [gate, arrow]].filter((each) => each.every(Boolean))) {
    const held = before.map(({ pieces }) => pieces);
    const motion = { slides: [], added: [], taken: [], turned: [] };
    for (const path of paths) {
      const cells = cellsOf(path);
      let carried = path === gate ? [boxOf(gate)] : held[cells.at(-1)];
      for (const cell of cells) if (carried.length || path === arrow) [held[cell], carried] = [carried, held[cell]];
      if (path === gate) motion.taken = carried.filter(({ drawn }) => drawn);
      else motion.turned = cells.map((cell, index) => [cells.at(index - 1), cell]);
    }
    const agrees = ({ pieces }, cell) =>
      pieces.length === held[cell].length &&
      held[cell].every(({ name }, index) => !name || name === pieces[index].name);
    if (!after.every(agrees)) continue;
    const pairs = after.flatMap(({ pieces }, cell) => pieces.map((piece, index) => [held[cell][index], piece]));
    return { ...motion, slides: pairs.filter(([from, to]) => from.cell !== to.cell) };
  }
  return null;
}

// Each piece that a cell gained comes from the nearest cell that lost one like it.
function byDifference(before, after) {
  const surplus = (cells, others) =>
    cells.flatMap(({ pieces }, cell) => {
      const names = others[cell].pieces.map(({ name }) => name);
      return pieces.filter(({ name }) => !names.includes(name) || !names.splice(names.indexOf(name), 1));
    });
  const [taken, slides] = [surplus(before, after), []];
  const arrives = (to, fits) => {
    const from = minBy(taken.filter(fits), (piece) => distance(piece, to));
    if (from) slides.push([...taken.splice(taken.indexOf(from), 1), to]);
    return from;
  };
  const wasLeft = ({ cell }) => after[cell].last && !after[cell].pieces.length;
  const added = surplus(after, before)
    .filter((to) => !arrives(to, ({ name }) => name === to.name))
    .filter((to) => !(after[to.cell].last && arrives(to, wasLeft))); // it changed its kind on the way
  return { slides, added, taken };
}
