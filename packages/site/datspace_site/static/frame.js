// Runs on every page: reads what the build left for it, and points links at each band's own host.

import "./startup.js";
import { bandUrl, isAssetsOnly, isPagesTwin } from "./hosts.js";
import { lightLamps } from "./lamp.js";
import { recall, remember } from "./session.js";

export const data = JSON.parse(document.getElementById("page-data").textContent);
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const page = document.documentElement.dataset;

// A preview has the tuner on both its hosts. Whoever came from the other one left the tape there.
if (document.referrer && isPagesTwin(new URL(document.referrer), location)) {
  remember("tuner", document.referrer);
}
const tunerSide = new URL(recall("tuner") ?? location);

function addressOf(band, path) {
  const front = band === "io" ? data.home : `/${band}`;
  const here = band === "io" ? tunerSide : location;
  return bandUrl(band, here, data.domains, path === "/" ? front : path, front);
}

const lacksApi = "needsApi" in page && isAssetsOnly(location, data.domains);
const lacksTape = data.needsTape && new URL(addressOf("io", "/")).origin !== location.origin;

/** True while the page is leaving for the host that has the API or the tape that it needs. */
export const moving = lacksApi || lacksTape;

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

/** A new element. Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Writes text only when it differs, so that layout and screen readers are left in peace. */
export function show(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

if (moving) location.replace(addressOf(page.band, location.pathname) + location.search + location.hash);
// The studio's own page hears of the broadcast itself.
else if (page.band !== "studio") lightLamps(data.domains);

// Cloudflare takes a token's reports from one domain and those below it. A local visit is not counted.
if (data.analytics && !moving && location.protocol === "https:" && location.hostname.endsWith(data.analytics.host)) {
  const beacon = element("script", { type: "module", src: data.analytics.script });
  beacon.dataset.cfBeacon = JSON.stringify({ token: data.analytics.token, spa: false });
  document.head.append(beacon);
}

// The fragment may hold a frequency or a station, so the skip link leaves it alone.
$(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  Object.assign($("main"), { tabIndex: -1 }).focus();
});

const bandAt = (host) => Object.keys(data.domains).find((band) => data.domains[band] === host);
// A frequency that came along from the tuner goes back with the visitor.
const dial = /^#\d+\.\d$/.test(location.hash) ? location.hash : "";

// Where another page is the home page, a frequency at the root still means the tuner.
if (page.band === "io" && location.pathname === "/" && data.home !== "/io") {
  const toTuner = () => /^#\d/.test(location.hash) && location.replace(`/io${location.hash}`);
  addEventListener("hashchange", toTuner);
  toTuner();
}

for (const link of $$("a[href]:not([href^='#'])")) {
  // Content names the real domains, which a preview should not send its visitor to.
  const isWhole = link.getAttribute("href").startsWith("https:");
  const band = link.dataset.band ?? (isWhole && bandAt(link.host));
  if (!band) continue;
  const carriesDial = link.matches(".bands a, .wordmark") && link.pathname === `/${band}`;
  const hash = link.hash || (carriesDial ? dial : "");
  link.href = addressOf(band, link.pathname) + link.search + hash;
}
