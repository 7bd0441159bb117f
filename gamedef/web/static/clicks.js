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
export const offeredWords = (builder) => builder.groups.filter(takesWord).flatMap(({ words }) => [...words]);

export const takesWord = ({ parameter }) => parameter && !parameter.cell;

// Whether a word, or with none the action, is a next click towards the hinted move.
export function isHinted({ hintedMove, builder }, action, word) {
  const move = action === hintedMove?.action && builder.candidates.find(({ text }) => text === hintedMove.text);
  return Boolean(move) && (!word || builder.nextWords(move).includes(word));
}

// An offer is a word of a group as one button, card or die shows it: whether it is `lit`, how often it is `chosen`,
// and its `press`. That thing is one `copy` of `copies` that lie side by side, or else it stands for them all.
export function offerOf(page, group, word, copy, copies) {
  const { action, words, selection } = group;
  const all = selection?.items.filter((item) => item.word === word) ?? [];
  const own = copies ? [page.builder.chosenCopies(word, copies)[copy]].filter(Boolean) : all;
  const lit = words.has(word) && !(copies && own.length);
  const press = (event) => {
    if (lit) page.click({ action, word, copy }, event);
    else if (own.length) page.unchoose(own);
    else page.explain(word, group);
  };
  const hinted = lit && isHinted(page, action, word);
  return { action, word, lit, chosen: own.length, hinted, selects: Boolean(selection), press };
}

const shown = ({ top, text }) => top ?? text;

// The rows whose cards or dice stand for a group's words: those that it chooses from, or else any that hold them all.
function rowsOf({ rows, seats, viewer }, group) {
  const near = [...rows, ...(seats.find(({ name }) => name === viewer)?.rows ?? [])];
  const sources = near.filter((row) => row.sources.some((name) => group.parameter.sources.includes(name)));
  return sources.length ? sources : near.filter((row) => holdsAll([row], group));
}

const wordsOf = ({ selection, words }) => [...(selection?.pool.keys() ?? words)];

function holdsAll(rows, group) {
  const held = new Set(rows.flatMap(({ things }) => things.map(shown)));
  return wordsOf(group).length > 0 && wordsOf(group).every((word) => held.has(group.parameter.looks.get(word)?.text));
}

// Whether its words are cards with data that all lie on the felt. They are too large to show again as buttons.
export function isOnTable({ scene }, group) {
  const havePrint = wordsOf(group).every((word) => group.parameter.looks.get(word)?.printed);
  return !scene.board && havePrint && holdsAll(rowsOf(scene, group), group);
}

// Returns a function that gives the offers of a row's thing, by its index: one for each action that chooses from it.
export function rowOffers(page) {
  const groups = page.builder.groups.filter(takesWord).map((group) => {
    const words = new Map(wordsOf(group).map((word) => [group.parameter.looks.get(word)?.text, word]));
    return { group, words, rows: rowsOf(page.scene, group) };
  });
  const isSoleAction = groups.length === 1;
  return (row, index) => {
    const thing = row.things[index];
    const isAlike = (other) => shown(other) === shown(thing);
    const [copy, copies] = [row.things.slice(0, index), row.things].map((part) => part.filter(isAlike).length);
    const place = thing.count ? [] : [copy, copies];
    return groups.flatMap(({ group, words, rows }) => {
      const word = words.get(shown(thing)) ?? thing.printed?.word;
      return word && rows.includes(row) ? [{ ...offerOf(page, group, word, ...place), isSoleAction }] : [];
    });
  };
}

export function clickOnBoard(page, word, isCell, event) {
  const { builder } = page;
  if (!builder.candidates.length || page.isSending()) return;
  if (isCell ? builder.cells.has(word) : offeredWords(builder).includes(word)) return page.click({ word }, event);
  const items = builder.items.filter((each) => each.word === word);
  if (items.length) return page.unchoose(items);
  if (isRepeat(event)) return;
  const chosen = builder.chosen.find((each) => each.word === word);
  if (chosen?.click) return page.back();
  // A stray click must not undo a selection.
  const mayRestart = isCell && builder.started && !builder.items.length;
  if (mayRestart && builder.canStartAt(word)) return (builder.clear(), page.click({ word }));
  // People also click a piece that was chosen for them, as the only one that can move.
  if (!chosen) page.explain(word, builder.items.length ? builder.groups[0] : null);
}
