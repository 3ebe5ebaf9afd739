// A script's words in the site's language. The build puts each label that a page's scripts hold
// into its data. The twin of datspace_contract/hosting/labels.py.

// A web worker has no page, and speaks English.
const page = JSON.parse(globalThis.document?.getElementById("page-data")?.textContent ?? "{}");
/** @type {{ translations?: Record<string, string[]>, plural?: string, thousands?: string }} */
const { translations = {}, plural = "", thousands = "," } = page.labels ?? {};

/** @type {(text: string, values: Record<string, unknown>) => string} */
const fill = (text, values) =>
  text.replace(/%\((\w+)\)s/g, (whole, name) => String(values[name] ?? whole));

/**
 * 1234567 as 1,234,567. `toLocaleString` would hold up the first frame to load its tables.
 * @param {number} number
 */
export const grouped = (number) => String(number).replace(/\B(?=(\d{3})+$)/g, thousands);

/** @type {(label: string, values?: Record<string, unknown>) => string} */
export const _ = (label, values = {}) => fill(translations[label]?.[0] ?? label, values);

/** @type {(one: string, many: string, count: number, values?: Record<string, unknown>) => string} */
export function ngettext(one, many, count, values = {}) {
  const forms = translations[one];
  const form = Number(plural[count < plural.length ? count : 100 + (count % 100)]);
  const english = count === 1 ? one : many;
  return fill(forms?.[form] ?? forms?.at(-1) ?? english, { num: grouped(count), ...values });
}
