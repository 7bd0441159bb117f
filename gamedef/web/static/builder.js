// Narrows the legal moves click by click. A click is {word} on the board, {action} or {action, word} on a button.

export class Builder {
  #moves;
  #clicks = [];

  constructor(actions, moves) {
    this.actions = new Map(Object.entries(actions));
    for (const parameter of [...this.actions.values()].flatMap((action) => action.parameters)) {
      parameter.looks = new Map(parameter.looks);
    }
    this.#moves = moves.map((text) => {
      const [action, ...words] = text.split(" ");
      return { text, action, words };
    });
    this.#narrow();
  }

  get begun() {
    return this.#clicks.length > 0;
  }

  // Gives the move, if the click leaves only one.
  click(click) {
    if (this.candidates.length === 1) return this.candidates[0].text;
    this.#clicks.push(click);
    this.#narrow();
    if (this.candidates.length > 1) return null;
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

  // Whether a move could be begun afresh on that cell.
  canBegin(cell) {
    const clicks = this.#clicks;
    this.clear();
    const found = this.cells.has(cell);
    this.#clicks = clicks;
    this.#narrow();
    return found;
  }

  parameter(action, at) {
    return this.actions.get(action).parameters[at];
  }

  #narrow() {
    let candidates = this.#moves;
    const chosen = [];
    const take = (word, clicked) => {
      const parameter = this.parameter(candidates[0].action, chosen.length);
      chosen.push({ word, clicked, parameter });
    };
    const takeForced = () => {
      // Of a lone move, the last word is left, so that there is something to click.
      while (chosen.length < candidates[0]?.words.length - (candidates.length === 1)) {
        const word = candidates[0].words[chosen.length];
        if (!candidates.every((move) => move.words[chosen.length] === word)) return;
        take(word, false);
      }
    };
    takeForced();
    for (const { action, word } of this.#clicks) {
      const fits = (move) => (!action || move.action === action) && (!word || move.words[chosen.length] === word);
      candidates = candidates.filter(fits);
      if (word && candidates.length) take(word, true);
      takeForced();
    }
    this.candidates = candidates;
    this.chosen = chosen;
    this.#group();
  }

  // `groups` has, for each action, the words that may come next; `cells` has, for each such cell, its actions.
  #group() {
    const at = this.chosen.length;
    const groups = new Map();
    for (const move of this.candidates) {
      const { action } = move;
      if (!groups.has(action)) {
        const { about } = this.actions.get(action);
        groups.set(action, { action, about, parameter: this.parameter(action, at), words: new Set(), moves: [] });
      }
      groups.get(action).moves.push(move);
      if (at < move.words.length) groups.get(action).words.add(move.words[at]);
    }
    this.groups = [...groups.values()];
    this.cells = new Map();
    for (const { action, words } of this.groups.filter((group) => group.parameter?.cell)) {
      for (const cell of words) this.cells.set(cell, [...(this.cells.get(cell) ?? []), action]);
    }
  }
}
