// Ledger events as table rows. Whatever an event holds, damaged or not, is shown as text.

import { element } from "./frame.js";
import { _ } from "./labels.js";

const shown = new WeakMap();

/** Rows are left alone until there is news, so that text in them can be selected. */
export function showEvents(table, events, { isDated = false } = {}) {
  const news = JSON.stringify(events);
  if (shown.get(table) === news) return;
  table.tBodies[0].replaceChildren(...events.map((event) => eventRow(event, isDated)));
  shown.set(table, news);
}

function timeOf(at, isDated) {
  const [day, time] = [at.slice(0, 10), at.slice(11, 19)];
  if (isDated) return `${day} ${time.slice(0, 5)}`;
  return day === new Date().toISOString().slice(0, 10) ? time : day;
}

function subjectOf(type, data) {
  if (!data || data.damaged !== undefined) return _("damaged");
  return data.tool ?? data.slug ?? (data.commit ? String(data.commit).slice(0, 7) : type.split(".").at(-1));
}

function eventRow({ seq, at, type, data, hash }, isDated) {
  return element(
    "tr",
    {},
    element("td", {}, String(seq)),
    element("td", {}, element("time", { dateTime: at, title: at }, timeOf(at, isDated))),
    element("td", {}, String(data?.surface ?? type.split(".")[0]).slice(0, 8)),
    element("td", {}, String(subjectOf(type, data))),
    element("td", { className: "right" }, hash.slice(0, 8)),
  );
}
