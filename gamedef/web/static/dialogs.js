// The dialogs of the table page: the rules, the links to share, and the confirmations.

import { button, buttonRow, decorativeSvg, dialog, h, spaced, withCode } from "./dom.js";
import { showRules } from "./rules.js";

const KEYS = [
  ["Tab", "go to the board, or to a button"],
  ["← → ↑ ↓", "go from one lit cell or card to another"],
  ["Enter", "choose"],
  ["Esc", "take back a click"],
  ["U, H", "undo; hint"],
  ["[ ]", "step through the moves"],
];

export function showRulesAndKeys({ title, rules }) {
  const hasKeyboard = matchMedia("(any-hover: hover)").matches;
  showRules(title, [...rules.sections, ...(hasKeyboard ? [{ title: "Keys", paragraphs: [], items: KEYS }] : [])]);
}

async function copyField(field) {
  field.select();
  if (!navigator.clipboard) return document.execCommand("copy"); // as on plain HTTP from another machine
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return false;
  }
}

export function showLinks(scene) {
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  const base = (isLocal && scene.address) || location.origin;
  const entry = ({ player, token }) => {
    const seat = scene.seats.find(({ name }) => name === player);
    const label = player || "onlookers";
    const field = h("input", { readonly: true, value: `${base}/table/${token}`, "aria-label": `Link for ${label}` });
    const copy = async ({ currentTarget }) => {
      if (await copyField(field)) currentTarget.textContent = "Copied";
    };
    const open = { class: "button", href: `/table/${token}`, target: "_blank", rel: "noopener", "data-link": label };
    return h(
      "li",
      {},
      h("strong", { class: "player" }, seat && decorativeSvg(seat.piece), label),
      field,
      button(`copy ${label}`, copy, {}, "Copy"),
      h("a", open, "Open"),
    );
  };
  const warning = "These links work on this machine only. For others, run `gamedef serve --host 0.0.0.0`.";
  const [title, explanation] =
    scene.role === "host"
      ? ["Give each player their link", "Whoever has a link plays that seat, and sees its secrets."]
      : ["Let others look on", "Onlookers see no secrets, and cannot move."];
  dialog(
    title,
    h("p", {}, explanation),
    h("ul", { class: "links" }, scene.links.map(entry)),
    isLocal && !scene.address && h("p", { class: "muted" }, withCode(warning)),
  );
}

// Each answer is [label, command].
function confirm(title, text, answers) {
  const answer = ([label, command]) => button(label, () => (box.close(), command()), { class: "primary" }, label);
  const playOn = button("play on", () => box.close(), {}, "Play on");
  const box = dialog(title, h("p", {}, text), buttonRow(playOn, answers.map(answer)));
}

export function confirmRestart(restart) {
  const text = "The game so far is kept among the saved games of whoever runs the server.";
  confirm("Start again?", text, [["Start again", restart]]);
}

export function confirmResignation({ held, seats, resigning_ends_game: ends }, resign) {
  const isShared = held.length > 1;
  const rival = seats.find(({ name }) => !held.includes(name));
  const result = isShared ? "the other player wins" : rival ? `${spaced(rival.name)} wins` : "you lose";
  const text = ends
    ? `The game ends, and ${result}.`
    : `A bot takes ${isShared ? "that" : "your"} seat for the rest of this game. That cannot be undone.`;
  const answer = (player) => [isShared ? `${spaced(player)} resigns` : "Resign", () => resign(player)];
  confirm(isShared ? "Who resigns?" : "Resign?", text, held.map(answer));
}
