// Builds a move click by click, by narrowing down the legal moves.
// A click is {word} on the board, and {action} or {action, word} on a button.

// Only these two know how a move is written: the action's name, then the words of its arguments.
export function parseMove(text) {
  const [action, ...words] = text.split(" ");
  return { text, action, words };
}
export const formatMove = (action, words) => [action, ...words].join(" ");

export class MoveBuilder {
  #moves;
  #actions;
  #clicks = [];
  candidates; // the moves that fit the clicks so far
  chosen; // the words so far, as {word, parameter, clicked}. A word that had no alternative was not clicked
  groups; // for each action among the candidates: its moves, its next parameter and the words that this may take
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
  // on its last cell: people make that click anyway, and it would fall into the next move.
  click(click) {
    if (this.candidates.length === 1) return this.candidates[0].text;
    this.#clicks.push(click);
    this.#narrow();
    if (this.candidates.length > 1 || (!click.action && this.cells.size)) return null;
    const [move] = this.candidates;
    this.back();
    return move?.text;
  }

  back() {
    this.#clicks.pop();
    this.#narrow();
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
    const decided = words.slice(next, open < 0 ? undefined : open);
    return decided.map((each, index) => ({ word: each, parameter: this.#parameter(action, next + index) }));
  }

  // The parameter to which an action's word at that index belongs.
  #parameter(action, index) {
    return this.#actions.get(action).parameters[index];
  }

  #narrow() {
    let candidates = this.#moves;
    const chosen = [];
    const choose = (word, clicked) =>
      chosen.push({ word, clicked, parameter: this.#parameter(candidates[0].action, chosen.length) });
    // Takes the words that all candidates share. A lone move keeps its last cell or word, to leave something to click.
    const chooseForced = () => {
      const { action, words = [] } = candidates[0] ?? {};
      const lastCell = words.findLastIndex((_, index) => this.#parameter(action, index).cell);
      const kept = lastCell >= chosen.length ? lastCell : words.length - 1;
      while (chosen.length < (candidates.length === 1 ? kept : words.length)) {
        const word = candidates[0].words[chosen.length];
        if (!candidates.every((move) => move.words[chosen.length] === word)) return;
        choose(word, false);
      }
    };
    chooseForced();
    for (const { action, word } of this.#clicks) {
      const fits = (move) => (!action || move.action === action) && (!word || move.words[chosen.length] === word);
      candidates = candidates.filter(fits);
      if (word && candidates.length) choose(word, true);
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
      if (next < move.words.length) groups.get(action).words.add(move.words[next]);
    }
    this.groups = [...groups.values()];
    this.cells = new Map();
    for (const { action, words } of this.cellGroups) {
      for (const cell of words) this.cells.set(cell, [...(this.cells.get(cell) ?? []), action]);
    }
  }
}
