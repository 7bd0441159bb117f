// Helpers to build elements. Strings always become text; the only markup that is parsed is the server's own SVG.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
export const $ = (id) => document.getElementById(id);

const ICONS = {
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  hint: "M9 18h6M10 21.5h4M12 2.5a6.5 6.5 0 0 0-3.5 12V15h7v-.5a6.5 6.5 0 0 0-3.5-12Z",
  rules: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1Zm0 0v14",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1m2 4a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  download: "M12 3v12m-5-5 5 5 5-5M4 17v3h16v-3",
  upload: "M12 15V3M7 8l5-5 5 5M4 17v3h16v-3",
  restart: "M20 12a8 8 0 1 1-3-6l3 3m0-5v5h-5",
  first: "M6 5v14M18 5l-7 7 7 7",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  turn: "M8 20V4M4 8l4-4 4 4m4-4v16m-4-4 4 4 4-4",
  more: "M4 6h16M4 12h16M4 18h16",
  resign: "M5 21V4h13l-3 4.5 3 4.5H5",
  close: "M6 6l12 12M18 6 6 18",
};

// An `on...` attribute adds a listener, an array is a list of classes, and false or null leaves the attribute out.
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (Array.isArray(value)) element.setAttribute(name, value.filter(Boolean).join(" "));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);

// Replaces an element's children. Arrays are flattened, and false, null and "" are skipped.
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const parseSvg = (markup) =>
  document.adoptNode(new DOMParser().parseFromString(markup, "image/svg+xml").documentElement);

export function decorativeSvg(markup) {
  const element = parseSvg(markup);
  element.setAttribute("aria-hidden", "true");
  return element;
}

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

// `key` identifies a control across redraws, so that it can get its focus back. A disabled button stays focusable.
export function button(key, onclick, { disabled = false, ...attributes }, ...children) {
  const press = (event) => disabled || onclick(event);
  const common = { type: "button", "data-key": key, "aria-disabled": disabled && "true", onclick: press };
  return h("button", { ...common, ...attributes }, ...children);
}

export const buttonRow = (...buttons) => h("p", { class: "buttons" }, buttons);

export const spaced = (name) => name.replaceAll("_", " ");

export const listed = (names) => new Intl.ListFormat("en-GB").format(names.map(spaced));

// Shows `text in backticks` as code.
export const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));

export function dialog(title, ...children) {
  const close = button("close", () => box.close(), { class: "plain close", "aria-label": "Close" }, icon("close"));
  const heading = title && h("h2", {}, title);
  const box = h("dialog", { class: "card", "aria-label": title || null }, h("div", {}, heading, children), close);
  const opener = focusedKey();
  box.addEventListener("close", () => (box.remove(), focusKey(opener)));
  box.addEventListener("mousedown", (event) => event.target === box && box.close());
  document.body.append(box);
  box.showModal();
  return box;
}

export const focusedKey = () => document.activeElement?.dataset.key;

export function focusKey(key) {
  const element = key ? document.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  element?.focus({ preventScroll: true });
  return Boolean(element) && document.activeElement === element;
}

export function showProblem(heading, text) {
  const report = text && h("pre", { tabindex: 0 }, text);
  if ($("problem").querySelector("pre")?.textContent === text) return;
  fill($("problem"), report && h("section", { class: "problem", role: "alert" }, h("h2", {}, heading), report));
}

// They can be folded away, and stay so until they change.
export function showWarnings(text) {
  if ($("warnings").querySelector("pre")?.textContent === text) return;
  const parts = [h("summary", {}, "The definition has warnings"), h("pre", { tabindex: 0 }, text)];
  fill($("warnings"), text && h("details", { class: "problem warning", open: true }, parts));
}
