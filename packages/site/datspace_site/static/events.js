// Ledger events as table rows. Whatever an event holds is shown as text.

import { element } from "./frame.js";

export async function newestEvents() {
  const response = await fetch("/live.json", { cache: "no-store" });
  const { events } = await response.json();
  if (!Array.isArray(events)) throw new TypeError("the feed holds no events");
  return events;
}

export function eventRow({ seq, at, type, data, hash }) {
  const today = new Date().toISOString().slice(0, 10);
  const when = at.startsWith(today) ? at.slice(11, 19) : at.slice(0, 10);
  const what = data.tool ?? data.slug ?? data.commit?.slice(0, 7) ?? type.split(".").at(-1);
  return element(
    "tr",
    {},
    element("td", {}, String(seq)),
    element("td", {}, element("time", { dateTime: at, title: at }, when)),
    element("td", {}, String(data.surface ?? type.split(".")[0])),
    element("td", {}, String(what)),
    element("td", { className: "right" }, hash.slice(0, 8)),
  );
}
