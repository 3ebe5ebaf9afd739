import { showEvents } from "../events.js";
import { $, moving, show } from "../frame.js";
import { _ } from "../labels.js";
import { keepUp } from "../live.js";
import "../snippets.js";

const POLL_SECONDS = 5;
const SHOWN = 50;

let shown = [];

// A poll and a socket's first message have the newest 50, and its later ones only what is new.
function onNews({ events }) {
  const followsOn = events.at(-1)?.seq === shown[0]?.seq + 1;
  shown = followsOn ? [...events, ...shown].slice(0, SHOWN) : events;
  showEvents($("#feed"), shown);
  show($("#feed-status"), shown.length ? _("On the air") : _("No calls yet"));
}

function onFailure(cause) {
  show($("#feed-status"), _("Off the air: %(cause)s. The feed will come back by itself", { cause }));
}

if (!moving) {
  show($("#feed-status"), _("Tuning in"));
  keepUp("/live.json", { pollSeconds: POLL_SECONDS, onNews, onFailure });
}
