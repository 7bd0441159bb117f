// The tables that this browser has opened, newest first. They are kept in localStorage, which may be switched off.

import { spaced } from "./dom.js";

const MAX_FINISHED = 6;
const MAX_TABLES = 500; // as many as a server keeps

export function recentTables() {
  try {
    return JSON.parse(localStorage.getItem("tables")) ?? [];
  } catch {
    return [];
  }
}

// Without `details`, the table is forgotten. An unfinished one is not forgotten otherwise.
export function rememberTable(token, details) {
  const others = recentTables().filter((table) => table.token !== token);
  const tables = details ? [{ token, ...details }, ...others] : others;
  const old = tables.filter(({ finished }) => finished).slice(MAX_FINISHED);
  const kept = tables.filter((table) => !old.includes(table)).slice(0, MAX_TABLES);
  try {
    localStorage.setItem("tables", JSON.stringify(kept));
  } catch {}
}

// Keeps what the start page lists of a table, and whether its board was turned.
export function rememberScene(token, { title, role, held, seats, step, latest, outcome }, turned) {
  const known = recentTables().find((table) => table.token === token);
  const finished = step === latest ? Boolean(outcome) : Boolean(known?.finished);
  const named = ({ name, who }) => spaced(name) + (who === "human" ? "" : " (bot)");
  const others = seats.filter(({ name }) => held.length !== 1 || name !== held[0]).map(named);
  const part = { host: "host", onlooker: "looking on" }[role] ?? (held.length === 1 && `as ${spaced(held[0])}`);
  const note = [part, finished ? "finished" : `move ${latest + 1}`].filter(Boolean).join(" · ");
  const company = others.length ? `${held.length === 1 ? "against " : ""}${others.join(", ")}` : "";
  const time = known?.latest === latest ? known.time : Date.now();
  rememberTable(token, { title, note, company, finished, latest, time, turned });
}
