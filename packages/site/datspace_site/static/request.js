// Requests that always end, and that say in plain words why they failed. Web workers may use it.

import { _, ngettext } from "./labels.js";

const PATIENCE_SECONDS = 15;

/** Its message is a clause with no capital or full stop, to be put into a sentence. */
export class RequestFailure extends Error {
  /**
   * @param {"timeout" | "limited" | "refused" | "server" | "network"} kind
   * @param {string} message
   * @param {number | null} retrySeconds How long the server asked to be left alone, if it said.
   */
  constructor(kind, message, retrySeconds = null) {
    super(message);
    this.kind = kind;
    this.retrySeconds = retrySeconds;
  }
}

/** @param {number} seconds */
const spoken = (seconds) =>
  ngettext("%(num)s second", "%(num)s seconds", seconds, { num: seconds });

/**
 * Retry-After is a number of seconds or a date (RFC 9110, section 10.2.3).
 * @param {Response} response
 */
function retrySecondsOf(response) {
  const asked = response.headers.get("retry-after") ?? "";
  const seconds = /^\d+$/.test(asked) ? Number(asked) : (Date.parse(asked) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? null : Math.max(1, Math.ceil(seconds));
}

/**
 * The failure that a reply stands for, when its status is not one that was hoped for.
 * @param {Response} response
 */
export function refusalIn(response) {
  const seconds = retrySecondsOf(response);
  if (response.status === 429) {
    const when = seconds ? spoken(seconds) : _("a minute");
    const message = _("this address has asked too often; try again in %(when)s", { when });
    return new RequestFailure("limited", message, seconds);
  }
  if (response.status >= 500) {
    const message = _("the server failed with error %(status)s", { status: response.status });
    return new RequestFailure("server", message, seconds);
  }
  const message = _("the server refused with error %(status)s", { status: response.status });
  return new RequestFailure("refused", message);
}

/**
 * @param {Response} response
 * @param {() => void} onChunk
 */
async function readWhole(response, onChunk) {
  const reader = response.body?.getReader();
  const chunks = [];
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    chunks.push(part.value);
    onChunk();
  }
  return new Response(chunks.length ? new Blob(chunks) : null, response);
}

/**
 * As `fetch`, but the body has arrived too, so reading it cannot hang. Throws a RequestFailure for
 * a 429, a 5xx, no network, or `seconds` of silence: a slow download may take longer in all.
 * Other statuses are returned. If the caller's `signal` aborts, its reason is thrown.
 * @param {string | URL} url
 * @param {RequestInit & { seconds?: number }} options
 * @returns {Promise<Response>}
 */
export async function request(url, { seconds = PATIENCE_SECONDS, signal, ...options } = {}) {
  const silence = new AbortController();
  let timer = 0;
  function waitAgain() {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), seconds * 1000);
  }
  const either = signal ? AbortSignal.any([signal, silence.signal]) : silence.signal;
  let response;
  try {
    waitAgain();
    response = await readWhole(await fetch(url, { ...options, signal: either }), waitAgain);
  } catch {
    signal?.throwIfAborted();
    if (silence.signal.aborted) {
      const message = _("the server did not answer for %(time)s", { time: spoken(seconds) });
      throw new RequestFailure("timeout", message);
    }
    const cause = navigator.onLine
      ? _("the server could not be reached")
      : _("this device is offline");
    throw new RequestFailure("network", cause);
  } finally {
    clearTimeout(timer);
  }
  if (response.status === 429 || response.status >= 500) throw refusalIn(response);
  return response;
}

/**
 * A file's bytes, which the browser's cache then has too. Throws a RequestFailure for any error.
 * @param {string} url
 */
export async function download(url) {
  const response = await request(url);
  if (!response.ok) throw refusalIn(response);
  return response.arrayBuffer();
}
