// Talks to the server, and keeps trying while it cannot be reached.

import { $ } from "./dom.js";

const DEAD_AFTER = 90_000;
const UNAVAILABLE = 503;
const RECENT_KEPT = 6;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const pause = (milliseconds, signal) =>
  new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    signal?.addEventListener("abort", resolve);
  });

// One attempt. Gives the response, or throws a Refusal if the server said no.
export async function attempt(path, { body, signal } = {}) {
  const post = { method: "POST", headers: { "content-type": "application/json" } };
  const content = body && { ...post, body: body instanceof Blob ? body : JSON.stringify(body) };
  signal?.throwIfAborted();
  const stop = new AbortController();
  signal?.addEventListener("abort", () => stop.abort());
  setTimeout(() => stop.abort(), DEAD_AFTER);
  const response = await fetch(path, { ...content, signal: stop.signal });
  if (response.ok) return response;
  const text = await response.text();
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(response.status, isJson ? JSON.parse(text).error : text);
}

export async function once(path, options) {
  const response = await attempt(path, options);
  return response.status === 204 ? null : response.json();
}

// For requests that may safely arrive twice.
export async function ask(path, options = {}) {
  for (let failures = 0; ; failures++) {
    try {
      const answer = await once(path, options);
      $("offline").hidden = true;
      return answer;
    } catch (error) {
      if (options.signal?.aborted || (error instanceof Refusal && error.status !== UNAVAILABLE)) throw error;
      $("offline").hidden = false;
      await pause(Math.min(200 * 2 ** failures, 3000), options.signal);
    }
  }
}

export function explained(error) {
  if (error instanceof Refusal) return error.message;
  console.error(error);
  return `The server did not answer as expected (${error.message}).`;
}

// The tables that this browser has opened, newest first. Storage may be switched off.
export function recentTables() {
  try {
    return JSON.parse(localStorage.getItem("tables")) ?? [];
  } catch {
    return [];
  }
}

export function rememberTable(token, details) {
  const others = recentTables().filter((table) => table.token !== token);
  const tables = details ? [{ token, ...details }, ...others] : others;
  try {
    localStorage.setItem("tables", JSON.stringify(tables.slice(0, RECENT_KEPT)));
  } catch {}
}
