// Keeps up with a JSON address: over the WebSocket that its reply names, or else by polling it.

import { _ } from "./labels.js";
import { RequestFailure, request } from "./request.js";

const PATIENCE_SECONDS = 10;
const PING_SECONDS = 30;
// The wait before the next socket doubles, until one has lasted.
const [SOONEST_SECONDS, LATEST_SECONDS] = [1, 30];

/** @param {number} seconds */
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/**
 * Never returns. `onNews` gets each reply and each message, in their order.
 * @param {string} path
 * @param {object} how
 * @param {number} how.pollSeconds
 * @param {(news: any, isPushed: boolean) => void} how.onNews
 * @param {(cause: string) => void} how.onFailure
 * @param {() => boolean} [how.isHeard] Whether to go on asking while the tab is hidden.
 */
export async function keepUp(path, { pollSeconds, onNews, onFailure, isHeard = () => false }) {
  let [backoff, nextSocketAt] = [SOONEST_SECONDS, 0];
  for (;;) {
    while (document.hidden && !isHeard()) {
      await new Promise((wake) => addEventListener("visibilitychange", wake, { once: true }));
    }
    let [wait, socketPath] = [pollSeconds, ""];
    try {
      const response = await request(path, { cache: "no-store", seconds: PATIENCE_SECONDS });
      onNews(await response.json(), false);
      socketPath = response.headers.get("x-datspace-socket") ?? "";
    } catch (failure) {
      const isKnown = failure instanceof RequestFailure;
      onFailure(isKnown ? failure.message : _("the reply cannot be read"));
      if (isKnown) wait = Math.max(wait, failure.retrySeconds ?? 0);
    }
    if (socketPath && performance.now() >= nextSocketAt) {
      const opened = performance.now();
      await listen(socketPath, (news) => onNews(news, true));
      const hasLasted = performance.now() - opened > LATEST_SECONDS * 1000;
      backoff = hasLasted ? SOONEST_SECONDS : Math.min(2 * backoff, LATEST_SECONDS);
      // Spread out, as a deploy closes every socket at once.
      const seconds = backoff * (1 + Math.random() / 2);
      nextSocketAt = performance.now() + seconds * 1000;
      wait = Math.min(wait, seconds);
    }
    await pause(wait);
  }
}

/**
 * Resolves when the socket has closed or gone silent.
 * @param {string} path
 * @param {(news: any) => void} onNews
 */
function listen(path, onNews) {
  const socket = new WebSocket(location.origin.replace("http", "ws") + path);
  return new Promise((resolve) => {
    let timer = setTimeout(end, PATIENCE_SECONDS * 1000);
    function end() {
      clearTimeout(timer);
      socket.onmessage = socket.onclose = null;
      socket.close();
      resolve(null);
    }
    function ping() {
      socket.send("ping");
      timer = setTimeout(end, PATIENCE_SECONDS * 1000);
    }
    socket.onclose = end;
    socket.onmessage = ({ data }) => {
      clearTimeout(timer);
      timer = setTimeout(ping, PING_SECONDS * 1000);
      if (data !== "pong") onNews(JSON.parse(data));
    };
  });
}
