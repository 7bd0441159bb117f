// Places on a drawn board. They are in the board's own coordinates, however it is turned.

export const minBy = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

// The centre and size of a cell, gate or arrow.
export function boxOf(target) {
  const { x, y, width, height } = target.querySelector(".hit").getBBox();
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2), width, height };
}

// Turns a board half round, and each piece and label back again, so that they stay upright.
export function turnRound(root) {
  const { width, height } = root.viewBox.baseVal;
  const placed = root.firstElementChild;
  placed.setAttribute("transform", `rotate(180 ${width / 2} ${height / 2}) ${placed.getAttribute("transform")}`);
  for (const element of root.querySelectorAll("[data-upright], text:not([data-upright] *)")) {
    const number = (name) => Number(element.getAttribute(name));
    const centre = element.dataset.upright ?? `${number("x")} ${number("y") - 0.35 * number("font-size")}`;
    element.setAttribute("transform", `rotate(180 ${centre})`);
  }
}

// If pieces look as if they fall down columns, gives for each empty cell the one where a piece would land. Else null.
export function landings(board) {
  if (!board.matches(".square")) return null;
  const cells = [...board.querySelectorAll(".cell")].map((target) => ({ target, ...boxOf(target) }));
  const [lowestEmpty, found] = [new Map(), new Map()];
  for (const { target, x } of cells.sort((a, b) => b.y - a.y)) {
    const isEmpty = !target.querySelector("[data-piece]");
    if (!isEmpty && lowestEmpty.has(x)) return null;
    if (isEmpty && !lowestEmpty.has(x)) lowestEmpty.set(x, target);
    if (isEmpty) found.set(target, lowestEmpty.get(x));
  }
  return found;
}
