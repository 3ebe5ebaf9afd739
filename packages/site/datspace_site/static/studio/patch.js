// A patch, as datspace_contract/studio/patch.py describes it. The page is handed its schema.

import { data } from "../frame.js";

/**
 * @typedef {{at: number, note: number, velocity: number, chance: number, length?: number}} Step
 * @typedef {{hits: number, rotate: number, sway: number, notes: number[]}} Euclid
 * @typedef {object} Track
 * @property {string} id
 * @property {string} voice
 * @property {number} loop
 * @property {Step[]} steps
 * @property {Euclid} [euclid]
 * @property {number} chance
 * @property {number} length
 * @property {number} octave
 * @property {number} stack
 * @property {number} wander
 * @property {boolean} follow
 * @property {string} [seed]
 * @property {Record<string, number>} knobs
 * @property {number} level
 * @property {number} pan
 * @property {number} echo
 * @property {number} reverb
 * @property {boolean} mute
 * @typedef {object} Patch
 * @property {string} name
 * @property {number} tempo
 * @property {number} swing
 * @property {string} root
 * @property {string} scale
 * @property {number[]} chords
 * @property {number} space
 * @property {number} brightness
 * @property {Track[]} tracks
 * @typedef {{name: string, control: string, low: number, high: number, start: number,
 *   hint: string, notch: number}} Knob
 * @typedef {{synthdef: string, kind: "drum" | "note" | "mono" | "held", about: string,
 *   amp: number, knobs: Knob[], octave: number, polyphony: number}} Voice
 */

/** @type {Record<string, Voice>} */
export const VOICES = Object.fromEntries(data.voices);
export const PATCH = data.schema;
export const TRACK = PATCH.properties.tracks.items;
const NOT_IN_A_LINE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Its message is a clause, to be put into a sentence. */
export class BadPatch extends Error {}

/** @type {(one: unknown, other: unknown) => boolean} */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {string} text What was typed or pasted, as the one line that the contract takes. */
export const oneLine = (text) => text.replace(NOT_IN_A_LINE, " ").trim();

/**
 * The patch with every default filled in. Throws a BadPatch for one that the contract refuses.
 * @param {unknown} given
 * @returns {Patch}
 */
export function checked(given) {
  /** @type {Patch} */
  const patch = filled(given, PATCH, "the patch");
  const { name, tracks } = patch;
  if (!name.trim() || name.match(NOT_IN_A_LINE)) {
    throw new BadPatch("its name must be one line of text");
  }
  if (new Set(tracks.map(({ id }) => id)).size < tracks.length) {
    throw new BadPatch("two tracks have one id");
  }
  if (tracks.filter(({ voice }) => VOICES[voice].kind === "held").length > data.mostHeld) {
    throw new BadPatch(`at most ${data.mostHeld} tracks may be a cloud or a drone`);
  }
  tracks.forEach(checkTrack);
  return patch;
}

/**
 * The same with its defaults left out, for a link or a request.
 * @param {any} value
 * @returns {any}
 */
export function brief(value, schema = PATCH) {
  if (Array.isArray(value)) return value.map((item) => brief(item, schema.items));
  if (!schema.properties) return value;
  const stated = Object.entries(value).filter(
    ([name, field]) => !isSame(field, schema.properties[name].default),
  );
  return Object.fromEntries(
    stated.map(([name, field]) => [name, brief(field, schema.properties[name])]),
  );
}

/** @param {Track} track */
function checkTrack({ id, voice, knobs, steps, euclid, loop }) {
  const known = VOICES[voice].knobs.map(({ name }) => name);
  if (Object.keys(knobs).some((name) => !known.includes(name))) {
    throw new BadPatch(`${id} has a knob that its voice lacks`);
  }
  if (euclid && steps.length) throw new BadPatch(`${id} has two patterns`);
  if ((euclid?.hits ?? 0) > loop || steps.some(({ at }) => at >= loop)) {
    throw new BadPatch(`the pattern of ${id} does not fit its loop`);
  }
  if (new Set(steps.map(({ at }) => at)).size < steps.length) {
    throw new BadPatch(`${id} has two steps at one place`);
  }
}

/**
 * @param {any} value
 * @param {any} schema
 * @param {string} name
 * @returns {any}
 */
function filled(value, schema, name) {
  if (!fits(value, schema)) throw new BadPatch(flawOf(value, schema, name));
  if (schema.type === "array") {
    return [...value].map((item) => filled(item, schema.items, `one of the ${name}`));
  }
  if (schema.type !== "object") return value;
  const fields = schema.properties;
  if (fields && Object.keys(value).some((key) => !Object.hasOwn(fields, key))) {
    throw new BadPatch(`${name} has a field that this studio does not know`);
  }
  const entries = [];
  for (const key of Object.keys(fields ?? value)) {
    const field = fields?.[key] ?? schema.additionalProperties;
    const given = value[key] ?? field.default;
    if (given === undefined && !schema.required?.includes(key)) continue;
    entries.push([key, filled(given, field, fields ? key : name)]);
  }
  return Object.fromEntries(entries);
}

/** @type {(value: any, schema: any) => boolean} */
function fits(value, schema) {
  if (schema.enum) return schema.enum.includes(value);
  switch (schema.type) {
    case "object":
      return typeof value === "object" && value !== null && !Array.isArray(value);
    case "array":
      return Array.isArray(value) && isWithin(value.length, schema.minItems, schema.maxItems);
    case "string":
      if (typeof value !== "string" || !RegExp(schema.pattern ?? "").test(value)) return false;
      return isWithin([...value].length, schema.minLength, schema.maxLength);
    case "boolean":
      return typeof value === "boolean";
    case "integer":
      return Number.isInteger(value) && isWithin(value, schema.minimum, schema.maximum);
    default:
      return Number.isFinite(value) && isWithin(value, schema.minimum, schema.maximum);
  }
}

/** @type {(number: number, low?: number, high?: number) => boolean} */
const isWithin = (number, low = 0, high = Infinity) => low <= number && number <= high;

/** @type {(value: any, schema: any, name: string) => string} Of a value that does not fit. */
function flawOf(value, { type, minimum, maximum, maxItems, maxLength, pattern }, name) {
  const number = type === "integer" ? "a whole number" : "a number";
  if (maximum !== undefined) return `${name} is not ${number} from ${minimum} to ${maximum}`;
  if (maxItems && Array.isArray(value)) {
    if (value.length) return `there can be at most ${maxItems} ${name}`;
    return `the ${name} need at least one number`;
  }
  if (maxLength && !pattern) return `the ${name} needs 1 to ${maxLength} characters`;
  return `${name} is not something that this studio can play`;
}
