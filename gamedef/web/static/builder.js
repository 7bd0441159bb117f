// Builds a move click by click, by narrowing down the legal moves.
// A click is {word} on the board, and {action} or {action, word} on a button or a card.
// A selection's items may be clicked in any order. Such a click also tells which `copy` of the item it was on.

// Only these two know how a move is written: the action's name, then the words of its arguments.
export function parseMove(text) {
  const [action, ...words] = text.split(" ");
  return { text, action, words };
}
export const formatMove = (action, words) => [action, ...words].join(" ");

// The words less one copy of each that is taken.
function without(words, taken) {
  const left = [...words];
  for (const word of taken) left.splice(left.indexOf(word), 1);
  return left;
}

export class MoveBuilder {
  #moves;
  #actions;
  #clicks = [];
  candidates; // the moves that fit the clicks so far
  chosen; // the words so far, as {word, parameter, click}. A word that had no alternative has no click
  // For each action among the candidates: its moves, its next parameter and the words that this may take.
  // For a selection, `selection` has its `pool`, its `sizes`, the `items` so far, and their move if it is `whole`.
  groups;
  cells; // for each cell that may be clicked next, the actions that take it

  constructor(actions, moves) {
    this.#actions = new Map(Object.entries(actions));
    for (const parameter of Object.values(actions).flatMap((action) => action.parameters)) {
      parameter.looks = new Map(parameter.looks);
    }
    this.#moves = moves.map(parseMove);
    this.#narrow();
  }

  get started() {
    return this.#clicks.length > 0;
  }

  // The groups whose next word is a cell.
  get cellGroups() {
    return this.groups.filter((group) => group.parameter?.cell);
  }

  // Returns the move's text if the click leaves only one candidate. But a move begun on the board waits for a click
  // on its last cell: people make that click anyway, and it would fall into the next move. A selection waits to be
  // confirmed.
  click(click) {
    const isOpen = () => this.candidates.length !== 1 || this.#selects(this.candidates[0].action);
    if (!isOpen()) return this.candidates[0].text;
    this.#clicks.push(click);
    this.#narrow();
    if (this.candidates.length && (isOpen() || (!click.action && this.cells.size))) return null;
    const [move] = this.candidates;
    this.back();
    return move?.text;
  }

  back() {
    this.#clicks.pop();
    this.#narrow();
  }

  // The items that have been chosen for a selection.
  get items() {
    return this.groups.find(({ selection }) => selection)?.selection.items ?? [];
  }

  unchoose(items) {
    this.#clicks = this.#clicks.filter((click) => !items.some((item) => item.click === click));
    this.#narrow();
  }

  // For each of the copies of an item that lie side by side, the chosen item that it stands for, if any.
  chosenCopies(word, count) {
    const [copies, elsewhere] = [Array(count).fill(null), []];
    for (const item of this.items.filter((each) => each.word === word)) {
      if (copies[item.click.copy] === null) copies[item.click.copy] = item;
      else elsewhere.push(item);
    }
    return copies.map((item) => item ?? elsewhere.shift());
  }

  // What is left to click for a move that fits the clicks so far: its next word, or the rest of its items.
  nextWords({ action, words }, chosen = this.chosen) {
    const singles = this.#singles(action);
    if (chosen.length < singles) return [words[chosen.length]];
    return without(words.slice(singles), chosen.slice(singles).map(({ word }) => word));
  }

  clear() {
    this.#clicks = [];
    this.#narrow();
  }

  // Whether the cell could be the first click of a new move.
  canStartAt(cell) {
    const clicks = this.#clicks;
    this.clear();
    const found = this.cells.has(cell);
    this.#clicks = clicks;
    this.#narrow();
    return found;
  }

  // A group's word, and the words that must follow it, as {word, parameter}: all that a click on it decides.
  decidedBy({ action, moves }, word) {
    const next = this.chosen.length;
    const [{ words }, ...others] = moves.filter((move) => move.words[next] === word);
    const open = words.findIndex((each, index) => others.some((move) => move.words[index] !== each));
    const decided = words.slice(next, Math.min(open < 0 ? Infinity : open, this.#singles(action)));
    return decided.map((each, index) => ({ word: each, parameter: this.#parameter(action, next + index) }));
  }

  // The parameter to which an action's word at that index belongs.
  #parameter(action, index) {
    return this.#actions.get(action).parameters[this.#selects(action) ? Math.min(index, this.#singles(action)) : index];
  }

  #selects(action) {
    return Boolean(this.#actions.get(action).parameters.at(-1)?.items);
  }

  // How many of an action's parameters take one word each.
  #singles(action) {
    return this.#actions.get(action).parameters.length - this.#selects(action);
  }

  #narrow() {
    let candidates = this.#moves;
    const chosen = [];
    const choose = (word, click) =>
      chosen.push({ word, click, parameter: this.#parameter(candidates[0].action, chosen.length) });
    // Takes the words that all candidates share. A lone move keeps its last cell or word, to leave something to click.
    const chooseForced = () => {
      if (!candidates.length) return;
      const { action } = candidates[0];
      const words = candidates[0].words.slice(0, this.#singles(action));
      const lastCell = words.findLastIndex((_, index) => this.#parameter(action, index).cell);
      const kept = lastCell >= chosen.length ? lastCell : words.length - 1;
      while (chosen.length < (candidates.length === 1 && !this.#selects(action) ? kept : words.length)) {
        const word = candidates[0].words[chosen.length];
        const shares = (move) => move.words[chosen.length] === word && chosen.length < this.#singles(move.action);
        if (!candidates.every(shares)) return;
        choose(word, null);
      }
    };
    chooseForced();
    for (const click of this.#clicks) {
      const { action, word } = click;
      const takes = (move) => !word || this.nextWords(move, chosen).includes(word);
      candidates = candidates.filter((move) => (!action || move.action === action) && takes(move));
      if (word && candidates.length) choose(word, click);
      chooseForced();
    }
    this.candidates = candidates;
    this.chosen = chosen;
    this.#group();
  }

  #group() {
    const next = this.chosen.length;
    const groups = new Map();
    for (const move of this.candidates) {
      const { action } = move;
      if (!groups.has(action)) {
        const { about } = this.#actions.get(action);
        groups.set(action, { action, about, parameter: this.#parameter(action, next), words: new Set(), moves: [] });
      }
      groups.get(action).moves.push(move);
      for (const word of this.nextWords(move)) groups.get(action).words.add(word);
    }
    this.groups = [...groups.values()];
    for (const group of this.groups) group.selection = group.parameter?.items && this.#selection(group);
    this.cells = new Map();
    for (const { action, words } of this.cellGroups) {
      for (const cell of words) this.cells.set(cell, [...(this.cells.get(cell) ?? []), action]);
    }
  }

  // The `pool` gives the most copies of each item that a move takes. It stays the same while items are chosen.
  #selection({ action, parameter, moves }) {
    const singles = this.#singles(action);
    const earlier = this.chosen.slice(0, singles);
    const fits = (move) => move.action === action && earlier.every(({ word }, at) => move.words[at] === word);
    const [most, sizes] = [new Map(), new Set()];
    for (const { words } of this.#moves.filter(fits)) {
      sizes.add(words.length - singles);
      for (let at = singles, copies = 0; at < words.length; at++) {
        copies = at > singles && words[at] === words[at - 1] ? copies + 1 : 1;
        if (copies > (most.get(words[at]) ?? 0)) most.set(words[at], copies);
      }
    }
    const items = this.chosen.slice(singles);
    const isForced = moves.length === 1 && !items.length;
    return {
      pool: new Map(parameter.items.filter((word) => most.has(word)).map((word) => [word, most.get(word)])),
      sizes: [...sizes].sort((a, b) => a - b),
      items,
      whole: isForced ? moves[0] : moves.find(({ words }) => words.length === this.chosen.length),
    };
  }
}
