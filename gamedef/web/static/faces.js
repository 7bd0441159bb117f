// Cards with data: their faces, and the reader, which shows one in full on hover, focus or tap.

import { $, button, buttonRow, decorativeSvg, fill, focusKey, h, icon, spaced } from "./dom.js";

const MARGIN = 8;

const cards = new WeakMap(); // for each face: what is printed on it, and its offers
// The reader, as {key, pinned, isChoosing}. A pinned one stays until it is closed, and has a button for each offer,
// unless the tap that opened it has chosen the card already.
let open = null;
let isFinger = false; // a click does not tell this in every browser

function tinted(element, color) {
  if (color) element.style.setProperty("--tint", color);
  return element;
}

// A label with its glyph, or a spot of its colour. Where room is short, the spot bears its initial and stands for its
// name. So does a glyph, on a card or before a count.
export function marked({ text, color, ink, svg }, isOnCard = false) {
  const [name, copies] = text.split(/(?=×\d+$)/);
  const isWord = /^\p{L}/u.test(text);
  const optional = [h("span", { class: "optional" }, name), copies];
  if (svg) return [decorativeSvg(svg), isWord && (isOnCard || copies) ? optional : text];
  if (!color || !isWord) return text;
  const spot = tinted(h("i", { class: "spot", "data-initial": [...text][0].toUpperCase() }), color);
  spot.style.color = ink;
  return [spot, optional];
}

function pair({ heading, value }) {
  const isPlainWord = /^\p{L}/u.test(value.text) && !/^(true|false)$/i.test(value.text) && !value.color && !value.svg;
  const part = (label, kind) => h("span", { class: kind }, marked(label, true));
  return h("span", { class: ["pair", isPlainWord && "plain-word"] }, part(heading, "name"), " ", part(value, "value"));
}

function contents({ title, attributes, about }, inFull) {
  const shown = attributes.filter((each) => inFull || each.on_face);
  return [
    h("strong", { class: "title" }, title),
    shown.length > 0 && h("span", { class: "attributes" }, shown.map(pair)),
    about && h("span", { class: "text" }, about),
  ];
}

// What an offer adds to the button, card or die that shows it.
export function offerAttributes({ action, word, lit, chosen, hinted, selects }, ...classes) {
  return {
    class: [...classes, lit && "lit", chosen > 0 && "chosen", hinted && "hinted"],
    "data-action": action,
    "data-choice": word,
    "aria-pressed": selects && String(chosen > 0),
  };
}

// `key` is as for a button. `offers` are those of clicks.js.
export function face(key, { printed, count, place }, offers = [], ...classes) {
  const live = offers.filter(({ lit, chosen }) => lit || chosen);
  const [offer] = live.length ? live : offers;
  const press = (event) => {
    const isTap = isFinger && event.detail > 0;
    // A tap may be meant only to read, so it does nothing that a second tap cannot take back.
    const isClear = live.length ? live.length === 1 && offer.isSoleAction : offers.length > 0 && !isTap;
    const acts = isClear && (!isTap || offer.selects);
    const wasPinned = open?.pinned && open.key === key;
    if (!acts || isTap) read(wasPinned && !acts ? null : { key, pinned: true, isChoosing: acts });
    else if (open?.pinned) read(null);
    if (acts) offer.press(event);
    else if (!event.detail) $("reader").querySelector("button")?.focus();
  };
  const hover = (state) => (event) => {
    if (event.pointerType === "mouse" && !open?.pinned) read(state);
  };
  const attributes = {
    ...offerAttributes({ ...offer, hinted: live.some(({ hinted }) => hinted) }, "face", count && "stack", ...classes),
    onpointerenter: hover({ key }),
    onpointerleave: hover(null),
    onfocus: ({ target }) => target.matches(":focus-visible") && open?.key !== key && read({ key }),
    onblur: () => open?.key === key && !open.pinned && read(null),
  };
  const number = count ? (offer?.chosen ? `${offer.chosen} of ${count}` : `×${count}`) : place;
  const corner = number !== undefined && h("span", { class: count ? "copies" : "place" }, String(number));
  const element = button(key, press, attributes, contents(printed, false), corner);
  cards.set(element, { printed, offers: live });
  return tinted(element, printed.color);
}

const cardOf = ({ key }) => document.querySelector(`.face[data-key="${CSS.escape(key)}"]`);

// Returns whether it was pinned.
export function closeReader() {
  const { key, pinned } = open ?? {};
  if ($("reader").contains(document.activeElement)) focusKey(key);
  read(null);
  return Boolean(pinned);
}

// After a redraw, only a pinned one stays, and only if its card does. The mouse or the focus opens any other again.
export const redrawReader = () => read(open?.pinned ? open : null);

function read(state) {
  open = state;
  const [reader, card] = [$("reader"), open && cardOf(open)];
  reader.hidden = !card;
  if (!card) return ((open = null), fill(reader));
  const { printed, offers } = cards.get(card);
  const choice = ({ action, lit, selects, hinted, press }) => {
    const attributes = { class: ["primary choice", hinted && "hinted"], "data-action": action };
    const text = selects ? `${spaced(action)}: ${lit ? "choose" : "unchoose"}` : spaced(action);
    return button(`read ${action}`, (event) => (closeReader(), press(event)), attributes, text);
  };
  const buttons = open.pinned && !open.isChoosing && offers.length > 0 && buttonRow(offers.map(choice));
  const close = button("close reader", closeReader, { class: "plain close", "aria-label": "Close" }, icon("close"));
  fill(reader, tinted(h("div", {}, contents(printed, true)), printed.color), buttons, open.pinned && close);
  reader.classList.toggle("pinned", Boolean(open.pinned));
  place(reader, card);
}

// Above the card, or else below. While items are tapped, it keeps clear of the whole row if it can.
function place(reader, card) {
  const [own, { width, height }] = [card.getBoundingClientRect(), reader.getBoundingClientRect()];
  const boxes = open.isChoosing ? [card.parentElement.getBoundingClientRect(), own] : [own];
  const tops = boxes.flatMap(({ top, bottom }) => [top - height - MARGIN, bottom + MARGIN]);
  const top = tops.find((each) => each >= 0 && each + height <= innerHeight) ?? MARGIN;
  const left = Math.min(own.left + (own.width - width) / 2, document.documentElement.clientWidth - width - MARGIN);
  Object.assign(reader.style, { top: `${top}px`, left: `${Math.max(MARGIN, left)}px` });
}

// A row of faces is one stop for Tab, and the arrow keys go along it.
export function asOneStop(row) {
  const faces = [...row.querySelectorAll(".face")];
  const setStop = (stop) => faces.forEach((each) => (each.tabIndex = each === stop ? 0 : -1));
  setStop(faces.find((each) => each.matches(".lit")) ?? faces[0]);
  row.addEventListener("focusin", ({ target }) => setStop(target));
  row.addEventListener("keydown", (event) => {
    const at = faces.indexOf(event.target);
    const [next, back] = [(at + 1) % faces.length, at - 1];
    const to = { ArrowRight: next, ArrowDown: next, ArrowLeft: back, ArrowUp: back, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    faces.at(to).focus();
  });
  return row;
}

addEventListener("pointerdown", ({ pointerType, target }) => {
  isFinger = pointerType !== "mouse";
  if (open && !target.closest(".face, #reader")) read(null);
});
addEventListener("scroll", () => open && place($("reader"), cardOf(open)), true);
