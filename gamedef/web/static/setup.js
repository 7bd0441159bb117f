// The form for a new table: the number of players, who takes each seat, and the options.

import { errorMessage, fetchJson, fetchWithRetry } from "./api.js";
import { button, decorativeSvg, fill, focusKey, focusedKey, h, icon, spaced, withCode } from "./dom.js";
import { showRules } from "./rules.js";

export function thumbnail(preview) {
  // As an image, a board costs the page one element rather than a thousand.
  const src = `data:image/svg+xml,${encodeURIComponent(preview.board)}`;
  if (preview.board) return h("div", { class: "thumbnail" }, h("img", { src, alt: "" }));
  return h("div", { class: "thumbnail felt" }, preview.things.map(decorativeSvg));
}

export function playerCount({ counts }) {
  if (counts.length > 1) return `${counts[0]}–${counts.at(-1)} players`;
  return counts[0] === 1 ? "1 player" : `${counts[0]} players`;
}

const fieldset = (legend, ...children) => h("fieldset", {}, h("legend", {}, legend), children);

function radios(name, label, choices, chosen, onchange) {
  const radio = ([value, text]) => {
    const attributes = { type: "radio", name, value, checked: value === chosen, "data-key": `${name} ${value}` };
    return h("label", {}, h("input", { ...attributes, onchange: () => onchange(value) }), h("span", {}, text));
  };
  return fieldset(label, h("div", { class: "segments" }, choices.map(radio)));
}

const WHERE = [
  ["together", "At this screen"],
  ["apart", "Each from their own link"],
];
export const whereRadios = (name, chosen, onchange) => radios(name, "The people play", WHERE, chosen, onchange);

export class SetupForm {
  #seats = [];
  #edited = new Map(); // the values of the options that the user has changed
  #where = "together";
  #error = "";
  #warning = ""; // that the settings as they stand leave no game
  #playerCount = null; // null for the game's default
  #starting = false;

  constructor(name, catalogue, preview) {
    this.name = name;
    this.catalogue = catalogue;
    this.preview = preview;
    const onsubmit = (event) => (event.preventDefault(), this.#start(true));
    this.element = h("form", { class: "setup", onsubmit, oninput: () => this.#dropWarning() });
    this.#render();
  }

  // Called after the definition is edited. If the chosen number of players is no longer allowed, it uses the default.
  async reload() {
    this.#dropWarning();
    await this.#loadPreview(this.#playerCount);
    if (this.#error) await this.#loadPreview(null);
  }

  // It does not redraw the form, which would disturb someone who is typing.
  #dropWarning() {
    this.#warning = "";
    this.element.querySelector(".warning")?.remove();
  }

  async #loadPreview(count) {
    this.#playerCount = count;
    try {
      const preview = await fetchWithRetry(
        `/api/games/${encodeURIComponent(this.name)}${count ? `?players=${count}` : ""}`,
      );
      if (count !== this.#playerCount) return;
      [this.preview, this.#error] = [preview, ""];
    } catch (error) {
      [this.#playerCount, this.#error] = [null, errorMessage(error)];
    }
    this.#render();
  }

  get #chosenSeats() {
    return this.preview.players.map((_, seat) => this.#seats[seat] ?? (seat ? this.catalogue.best : "human"));
  }

  // Whether each person gets their own link. Null with fewer than two people.
  get #apart() {
    return this.#chosenSeats.filter((who) => who === "human").length > 1 ? this.#where === "apart" : null;
  }

  #render() {
    const { preview } = this;
    const key = this.element.contains(document.activeElement) && focusedKey();
    const counts = preview.counts.map((count) => [count, String(count)]);
    const seats = preview.players.map((player, seat) => this.#seat(player, seat));
    const options = preview.options.map((option) => this.#option(option));
    const anyway = button("anyway", () => this.#start(false), {}, "Play anyway");
    const start = { class: "primary", "data-key": "start", autofocus: true };
    fill(
      this.element,
      h(
        "div",
        { class: "summary" },
        thumbnail(preview),
        h("h2", {}, preview.title),
        h("p", {}, withCode(preview.about)),
        button("rules", () => showRules(preview.title, preview.rules), {}, icon("rules"), "How to play"),
      ),
      h(
        "div",
        { class: "settings" },
        counts.length > 1 && radios("count", "Players", counts, preview.players.length, (n) => this.#loadPreview(n)),
        fieldset("Seats", seats),
        this.#apart !== null && whereRadios("where", this.#where, (to) => (this.#where = to)),
        options.length > 0 && fieldset("Options", options),
        this.#error && h("pre", { class: "error", role: "alert" }, this.#error),
        this.#warning && h("div", { class: "problem warning", role: "alert" }, h("p", {}, this.#warning), anyway),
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
    return h(
      "label",
      { class: "field" },
      h("span", { class: "player" }, decorativeSvg(player.piece), spaced(player.name)),
      select,
    );
  }

  #option({ name, value: initial, range, values, about }) {
    const value = this.#edited.get(name) ?? initial;
    const oninput = ({ target }) => this.#edited.set(name, target.type === "checkbox" ? target.checked : target.value);
    const common = { name: `option-${name}`, "data-key": `option ${name}`, oninput };
    const choice = (word) => h("option", { value: word, selected: word === String(value) }, spaced(String(word)));
    let control = h("input", { ...common, type: "number", required: true, value, min: range?.[0], max: range?.[1] });
    if (values) control = h("select", common, values.map(choice));
    if (typeof initial === "boolean") control = h("input", { ...common, type: "checkbox", checked: value });
    const note = [about, range && `From ${range[0]} to\u00a0${range[1]}.`].filter(Boolean).join(" ");
    return h("label", { class: "field" }, h("span", {}, spaced(name), note && h("small", {}, note)), control);
  }

  async #start(check) {
    if (this.#starting) return;
    const options = this.preview.options
      .map((option) => [option.name, this.#edited.get(option.name) ?? option.value, option.default])
      .filter(([, value, byDefault]) => String(value) !== String(byDefault));
    const body = {
      game: this.name,
      seats: this.#chosenSeats,
      options: Object.fromEntries(options),
      apart: !!this.#apart,
      check,
    };
    this.#starting = true;
    try {
      location.assign(`/table/${(await fetchJson("/api/tables", { body })).token}`);
      addEventListener("pageshow", () => (this.#starting = false), { once: true });
    } catch (error) {
      this.#starting = false;
      [this.#warning, this.#error] = error.status === 409 ? [error.message, ""] : ["", errorMessage(error)];
      this.#render();
      this.element.querySelector("[role=alert]").scrollIntoView({ block: "center" });
    }
  }
}
