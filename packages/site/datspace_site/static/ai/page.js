import { eventRow, newestEvents } from "../events.js";
import { $, moving, show } from "../frame.js";
import "../snippets.js";

const POLL_MS = 5000;

let shown;

async function poll() {
  if (document.hidden) return;
  try {
    const events = await newestEvents();
    // Rows are left alone until there is news, so that text in them can be selected.
    if (events[0]?.hash !== shown) $("#feed tbody").replaceChildren(...events.map(eventRow));
    shown = events[0]?.hash;
    show($("#feed-status"), events.length ? "On the air" : "No calls yet");
  } catch {
    show($("#feed-status"), "The feed is not answering; trying again");
  }
}

if (!moving) {
  show($("#feed-status"), "Tuning in");
  setInterval(poll, POLL_MS);
  document.addEventListener("visibilitychange", poll);
  poll();
}
