// What a position on the dial means. Frequencies are whole tenths of a MHz.

export const LOWEST = 875;
export const HIGHEST = 1080;

const REACH = 16;
const LOCK = 0.12;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const onDial = (tenths) => clamp(Math.round(tenths), LOWEST, HIGHEST);
export const megahertz = (tenths) => (tenths / 10).toFixed(1);

/** The frequency in a fragment such as #96.1, or null when that is not on the dial. */
export function fromFragment(hash) {
  const tenths = /^#\d+(\.\d+)?$/.test(hash) ? hash.slice(1) * 10 : 0;
  return tenths >= LOWEST && tenths <= HIGHEST ? Math.round(tenths) : null;
}

export function reception(tenths, stations) {
  const distance = (station) => Math.abs(station.tenths - tenths);
  const nearest = stations.reduce((a, b) => (distance(b) < distance(a) ? b : a), stations[0]);
  const sigma = nearest ? clamp(distance(nearest) / REACH, 0.03, 1) : 1;
  const snr = clamp(20 * Math.log10((1 - sigma) / sigma), -20, 30);
  return { tenths, nearest, sigma, snr, locked: sigma < LOCK ? nearest : null };
}

/** The next station up (1) or down (-1), going round at the ends. */
export function nextStation(tenths, stations, direction) {
  const inOrder = direction > 0 ? stations : [...stations].reverse();
  return inOrder.find((station) => (station.tenths - tenths) * direction > 1) ?? inOrder[0];
}
