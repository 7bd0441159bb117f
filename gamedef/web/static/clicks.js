// What a click on the board, or on a card or die, stands for. `page` is the state and the commands of table.js.

const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };

let lastTap = null;

// Whether this is the second half of a double click or tap, or a held key. It would act on the next position.
export function isRepeat(event) {
  if (event?.pointerType !== "touch") return Boolean(event?.repeat || (event?.detail && event.detail % 2 === 0));
  const before = lastTap;
  lastTap = event;
  if (!before || event.timeStamp - before.timeStamp >= DOUBLE_TAP.milliseconds) return false;
  return Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY) < DOUBLE_TAP.pixels;
}

// The words, other than cells, that may be clicked next.
export function offeredWords(builder) {
  const groups = builder.groups.filter(({ parameter }) => parameter && !parameter.cell);
  return groups.flatMap(({ action, words, parameter }) =>
    [...words].map((word) => ({ action, word, look: parameter.looks.get(word) })),
  );
}

// A click on a card or die in a row counts as a click on its button, if only one button shows it, and the row holds
// all the choices for that button's action.
export function rowClickHandler(page, { text }, row) {
  const [offered, inRow] = [offeredWords(page.builder), new Set(row.map((each) => each.text))];
  const [click, another] = offered.filter(({ look }) => look?.text === text);
  const rowHasAll = click && offered.every(({ action, look }) => action !== click.action || inRow.has(look?.text));
  return rowHasAll && !another && ((event) => page.click(click, event));
}

export function clickOnBoard(page, word, isCell, event) {
  const { builder } = page;
  if (!builder.candidates.length || page.isSending()) return;
  if (isCell ? builder.cells.has(word) : offeredWords(builder).some((each) => each.word === word))
    return page.click({ word }, event);
  if (isRepeat(event)) return;
  const chosen = builder.chosen.find((each) => each.word === word);
  if (chosen?.clicked) return page.back();
  if (isCell && builder.started && builder.canStartAt(word)) return (builder.clear(), page.click({ word }));
  // People also click a piece that was chosen for them, as the only one that can move.
  if (!chosen) page.explain(word);
}
