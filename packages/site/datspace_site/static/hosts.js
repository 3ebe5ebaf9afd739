// Where each band lives, as seen from the address `here`. `domains` maps bands to their domains.
// Tests hold these rules equal to those of datspace_contract/hosting/hosts.py.

const WEB_WORKER = /^([^.]+)-web(\.[^.]+\.workers\.dev)$/;

/** The origin that answers /api and /mcp. */
export function agentsOrigin(here, domains) {
  if (WEB_WORKER.test(here.hostname)) return `https://${here.hostname.replace(WEB_WORKER, "$1-ai$2")}`;
  if (Object.values(domains).includes(here.hostname)) return `https://${domains.ai ?? domains.io}`;
  // Browsers resolve *.localhost, but the programs that are given this address may not.
  return here.origin.replace(/\/\/[^.]+\.localhost(?=:|$)/, "//localhost");
}

/** Whether this host has the pages and nothing else. */
export function isAssetsOnly(here, domains) {
  return WEB_WORKER.test(here.hostname) || (here.hostname === domains.io && "ai" in domains);
}

/** Whether `other` is the web Worker of the preview whose ai Worker is `here`. */
export function isPagesTwin(other, here) {
  return WEB_WORKER.test(other.hostname) && agentsOrigin(other, {}) === here.origin;
}

/** Whether this is the ai band's own host. */
export function isAgentsHost(here, domains) {
  return [domains.ai, "ai.localhost"].includes(here.hostname);
}

/** The address of a band's front page, or of another `path` on that band's host, whose root shows `front`. */
export function bandUrl(band, here, domains, path = `/${band}`, front = `/${band}`) {
  const own = ownOrigin(band, here, domains);
  if (own) return own + (path === front ? "/" : path);
  return (band === "io" ? here.origin : agentsOrigin(here, domains)) + path;
}

function ownOrigin(band, here, domains) {
  const { hostname, origin, port, protocol } = here;
  if (band === "io" && WEB_WORKER.test(hostname)) return origin;
  if (/(^|\.)localhost$/.test(hostname)) {
    // The tape belongs to one origin, and a visit to a local network begins at plain localhost.
    return `${protocol}//${band === "io" ? "" : `${band}.`}localhost${port && `:${port}`}`;
  }
  const isOurs = Object.values(domains).includes(hostname);
  return isOurs && band in domains ? `https://${domains[band]}` : null;
}
