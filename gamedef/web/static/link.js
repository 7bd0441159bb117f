// The page's link to its table: what it asks to see, and the long poll that brings each new scene.

import { errorMessage, fetchWithRetry, request, sleep } from "./api.js";
import { $, fill, h, showProblem } from "./dom.js";
import { rememberTable } from "./storage.js";

const POLL_PAUSE_MS = 3000; // in a hidden tab, and after an error

export const token = location.pathname.split("/").at(-1);
// Whose view to ask for, of which step, and whether with the secrets turned up. Null leaves it to the server.
export const view = { as: null, step: null, reveal: null };
let polling = new AbortController();
let knownTag = null; // identifies the last scene, so that the server waits until it has a different one

export function url(verb, extra = {}) {
  const query = Object.entries({ ...view, ...extra }).filter(([, value]) => value !== null);
  return `/api/tables/${token}${verb && `/${verb}`}?${new URLSearchParams(query)}`;
}

// Restarts the poll, so that the server sends a scene at once.
export function refresh(changes = {}) {
  Object.assign(view, changes);
  knownTag = null;
  polling.abort();
}

export async function poll(show) {
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  addEventListener("online", () => refresh());
  for (;;) {
    const { signal } = (polling = new AbortController());
    try {
      // A browser has only six connections to a server, so a hidden tab does not hold one open.
      const scene = await fetchWithRetry(url("", { after: knownTag, brief: document.hidden || null }), { signal });
      if (scene && !signal.aborted) {
        knownTag = scene.tag;
        show(scene);
      }
      if (document.hidden) await sleep(POLL_PAUSE_MS, signal);
    } catch (error) {
      if (signal.aborted) continue;
      if (error.status === 404) return showNotFound(error.message);
      showProblem("The table cannot be shown", errorMessage(error));
      await sleep(POLL_PAUSE_MS, signal);
      knownTag = null;
    }
  }
}

function showNotFound(message) {
  rememberTable(token, null);
  $("table").hidden = true;
  fill($("tools"));
  const home = h("a", { class: "button primary", href: "/" }, "Choose a game");
  const advice = h("p", {}, "Check that the whole link was copied.");
  fill($("problem"), h("section", { class: "not-found card" }, h("h2", {}, message), advice, home));
}

export async function downloadGame() {
  const response = await request(url("save"));
  const name = response.headers.get("content-disposition").split('"')[1];
  const link = h("a", { href: URL.createObjectURL(await response.blob()), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
