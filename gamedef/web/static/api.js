// Requests to the server.

import { $ } from "./dom.js";

const TIMEOUT_MS = 90_000;
const UNAVAILABLE = 503;

export class HttpError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const sleep = (milliseconds, signal) =>
  new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    signal?.addEventListener("abort", resolve);
  });

// A GET, or a POST if there is a `body`. Returns the response, or throws an HttpError with the server's message.
export async function request(path, { body, signal } = {}) {
  const post = { method: "POST", headers: { "content-type": "application/json" } };
  const content = body && { ...post, body: body instanceof Blob ? body : JSON.stringify(body) };
  signal?.throwIfAborted();
  const controller = new AbortController();
  signal?.addEventListener("abort", () => controller.abort());
  setTimeout(() => controller.abort(), TIMEOUT_MS);
  const response = await fetch(path, { ...content, signal: controller.signal });
  if (response.ok) return response;
  const text = await response.text();
  const isJson = response.headers.get("content-type") === "application/json";
  throw new HttpError(response.status, isJson ? JSON.parse(text).error : text);
}

export async function fetchJson(path, options) {
  const response = await request(path, options);
  return response.status === 204 ? null : response.json();
}

// Retries for as long as the server cannot be reached, so use it only for requests that may safely arrive twice.
export async function fetchWithRetry(path, options = {}) {
  for (let failures = 0; ; failures++) {
    try {
      const answer = await fetchJson(path, options);
      $("offline").hidden = true;
      return answer;
    } catch (error) {
      if (options.signal?.aborted || (error instanceof HttpError && error.status !== UNAVAILABLE)) throw error;
      $("offline").hidden = false;
      await sleep(Math.min(200 * 2 ** failures, 3000), options.signal);
    }
  }
}

export function errorMessage(error) {
  if (error instanceof HttpError) return error.message;
  console.error(error);
  return `The server did not answer as expected (${error.message}).`;
}
