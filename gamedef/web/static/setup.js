// The form that makes a table: how many play, who has each seat, and the options.

import { ask, explained, once } from "./api.js";
import { fill, focusKey, focusedKey, h, ornament, sentence, spaced } from "./dom.js";

export function thumbnail(preview) {
  // As an image, a board costs the page one element rather than a thousand.
  const src = `data:image/svg+xml,${encodeURIComponent(preview.board)}`;
  if (preview.board) return h("div", { class: "thumbnail" }, h("img", { src, alt: "" }));
  return h("div", { class: "thumbnail felt" }, preview.things.map(ornament));
}

export function playerCount({ counts }) {
  if (counts.length > 1) return `${counts[0]}–${counts.at(-1)} players`;
  return counts[0] === 1 ? "1 player" : `${counts[0]} players`;
}

export function radios(name, label, choices, chosen, onchange) {
  const radio = ([value, text]) => {
    const attributes = { type: "radio", name, value, checked: value === chosen, "data-key": `${name} ${value}` };
    return h("label", {}, h("input", { ...attributes, onchange: () => onchange(value) }), h("span", {}, text));
  };
  return h("fieldset", {}, h("legend", {}, label), h("div", { class: "segments" }, choices.map(radio)));
}

export const WHERE = [
  ["together", "At this screen"],
  ["apart", "Each from their own link"],
];

export class Setup {
  #seats = [];
  #typed = new Map(); // the options that have been changed here
  #where = "together";
  #error = "";
  #count = null;
  #starting = false;

  constructor(name, catalogue, preview) {
    this.name = name;
    this.catalogue = catalogue;
    this.preview = preview;
    this.element = h("form", { class: "setup", onsubmit: (event) => this.#start(event) });
    this.#render();
  }

  // After an edit of the definition, which may no longer be for as many players.
  async reload() {
    await this.#seatPlayers(this.#count);
    if (this.#error) await this.#seatPlayers(null);
  }

  async #seatPlayers(count) {
    this.#count = count;
    try {
      const preview = await ask(`/api/games/${encodeURIComponent(this.name)}${count ? `?players=${count}` : ""}`);
      if (count !== this.#count) return;
      [this.preview, this.#error] = [preview, ""];
    } catch (error) {
      [this.#count, this.#error] = [null, explained(error)];
    }
    this.#render();
  }

  get #chosenSeats() {
    return this.preview.players.map((_, seat) => this.#seats[seat] ?? (seat ? this.catalogue.best : "human"));
  }

  get #apart() {
    return this.#chosenSeats.filter((who) => who === "human").length > 1 ? this.#where === "apart" : null;
  }

  #render() {
    const { preview } = this;
    const key = this.element.contains(document.activeElement) && focusedKey();
    const counts = preview.counts.map((count) => [count, String(count)]);
    const start = { class: "primary", "data-key": "start", autofocus: true };
    fill(
      this.element,
      h("div", { class: "story" }, thumbnail(preview), h("h2", {}, preview.title), h("p", {}, sentence(preview.about))),
      h(
        "div",
        { class: "settings" },
        counts.length > 1 && radios("count", "Players", counts, preview.players.length, (n) => this.#seatPlayers(n)),
        h(
          "fieldset",
          {},
          h("legend", {}, "Seats"),
          preview.players.map((player, seat) => this.#seat(player, seat)),
        ),
        this.#apart !== null && radios("where", "The people play", WHERE, this.#where, (to) => (this.#where = to)),
        preview.options.length > 0 &&
          h(
            "fieldset",
            {},
            h("legend", {}, "Options"),
            preview.options.map((option) => this.#option(option)),
          ),
        this.#error && h("pre", { class: "refusal", role: "alert" }, this.#error),
        h("button", start, "Start the game"),
      ),
    );
    focusKey(key);
  }

  #seat(player, seat) {
    const choices = [{ who: "human", label: "Person" }, ...this.catalogue.bots];
    const onchange = (event) => ((this.#seats[seat] = event.target.value), this.#render());
    const select = h(
      "select",
      { name: `seat-${seat}`, "data-key": `seat ${seat}`, onchange },
      choices.map(({ who, label }) => h("option", { value: who, selected: who === this.#chosenSeats[seat] }, label)),
    );
    return h("label", { class: "field" }, h("span", { class: "player" }, ornament(player.piece), player.name), select);
  }

  #option({ name, value: preset, range, values, about }) {
    const value = this.#typed.get(name) ?? preset;
    const oninput = ({ target }) => this.#typed.set(name, target.type === "checkbox" ? target.checked : target.value);
    const common = { name: `option-${name}`, "data-key": `option ${name}`, oninput };
    const choice = (word) => h("option", { selected: word === String(value) }, word);
    let control = h("input", { ...common, type: "number", required: true, value, min: range?.[0], max: range?.[1] });
    if (values) control = h("select", common, values.map(choice));
    if (typeof preset === "boolean") control = h("input", { ...common, type: "checkbox", checked: value });
    const note = [about, range && `From ${range[0]} to\u00a0${range[1]}.`].filter(Boolean).join(" ");
    return h("label", { class: "field" }, h("span", {}, spaced(name), note && h("small", {}, note)), control);
  }

  async #start(event) {
    event.preventDefault();
    if (this.#starting) return;
    const options = this.preview.options
      .map((option) => [option.name, this.#typed.get(option.name) ?? option.value, option.default])
      .filter(([, value, usual]) => String(value) !== String(usual));
    const body = {
      game: this.name,
      seats: this.#chosenSeats,
      options: Object.fromEntries(options),
      apart: !!this.#apart,
    };
    this.#starting = true;
    try {
      location.assign(`/table/${(await once("/api/tables", { body })).token}`);
      addEventListener("pageshow", () => (this.#starting = false), { once: true });
    } catch (error) {
      [this.#starting, this.#error] = [false, explained(error)];
      this.#render();
    }
  }
}
