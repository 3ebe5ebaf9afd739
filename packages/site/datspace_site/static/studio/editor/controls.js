// The editor's knobs and fields. Each reads its value from the patch whenever it is drawn.

import { $, element, show } from "../../frame.js";
import { BadPatch } from "../patch.js";

const DRAG_PX = 160;

/**
 * @typedef {{root: HTMLElement, draw: (isListening: boolean) => void}} Control
 * @typedef {object} Binding
 * @property {string} label
 * @property {() => any} get Undefined hides the control.
 * @property {(value: any) => void} set May throw a BadPatch.
 * @property {string} [hint]
 * @property {boolean} [isMix] Whether a listener may change it on the broadcast.
 */

/** @param {() => void} edit Gives the reason why the patch does not take it, or "". */
export function tried(edit) {
  try {
    edit();
    return "";
  } catch (failure) {
    if (!(failure instanceof BadPatch)) throw failure;
    return failure.message;
  }
}

/** @param {string} reason As `tried` gives it. */
export function refuse(reason) {
  show($("#refusal"), reason && `Not changed: ${reason}.`);
}

/**
 * @param {any} root
 * @param {Binding} binding
 * @param {(value: any) => void} showValue
 * @returns {Control}
 */
function control(root, { label, get, hint = "", isMix = false }, showValue) {
  const input = $("input, select", root);
  show($(".label", root), label);
  Object.assign(input, { ariaLabel: label, ariaDescription: hint });
  root.title = hint;
  return {
    root,
    draw(isListening) {
      const value = get();
      root.hidden = value === undefined;
      input.disabled = isListening && !isMix;
      if (!root.hidden) showValue(value);
    },
  };
}

/**
 * A range input, which serves the keyboard and screen readers, behind a dial to drag.
 * With `stops` it turns through those values, and 0 among them reads "auto".
 * @param {Binding & {minimum?: number, maximum?: number, stops?: number[]}} binding
 */
export function knob(binding) {
  const { stops, minimum = 0, maximum = 100 } = binding;
  const root = $("#knob").content.firstElementChild.cloneNode(true);
  const input = $("input", root);
  const [min, max] = stops ? [0, stops.length - 1] : [minimum, maximum];
  Object.assign(input, { min, max });
  input.addEventListener("input", () => binding.set(stops?.[input.value] ?? input.valueAsNumber));
  $("svg", root).addEventListener("pointerdown", (/** @type {PointerEvent} */ press) => {
    if (!input.disabled) grab(press, input);
  });
  return control(root, binding, (value) => {
    input.value = stops ? stops.findIndex((stop) => stop >= value) : value;
    root.style.setProperty("--turn", (input.value - min) / (max - min));
    input.ariaValueText = stops && !value ? "auto" : String(value);
    show($(".reading", root), input.ariaValueText);
  });
}

/**
 * Dragging up or to the right turns it up, from wherever it stood.
 * @param {PointerEvent} press
 * @param {HTMLInputElement} input
 */
function grab(press, input) {
  const dial = /** @type {HTMLElement} */ (press.currentTarget);
  const [start, range] = [input.valueAsNumber, Number(input.max) - Number(input.min)];
  /** @param {PointerEvent} move */
  function drag({ pointerId, clientX, clientY }) {
    if (pointerId !== press.pointerId) return;
    const [before, pixels] = [input.value, clientX - press.clientX + press.clientY - clientY];
    input.valueAsNumber = start + (pixels / DRAG_PX) * range;
    if (input.value !== before) input.dispatchEvent(new Event("input"));
  }
  press.preventDefault();
  input.focus({ preventScroll: true });
  dial.setPointerCapture(press.pointerId);
  dial.addEventListener("pointermove", drag);
  const release = () => dial.removeEventListener("pointermove", drag);
  dial.addEventListener("lostpointercapture", release, { once: true });
}

/** @type {(input: HTMLElement, isWide?: boolean) => HTMLElement} */
function labelled(input, isWide) {
  const caption = element("span", { className: "label" });
  return element("label", { className: isWide ? "wide" : "" }, caption, input);
}

/** @param {Binding & {choices: string[], isWide?: boolean}} binding */
export function menu(binding) {
  const options = binding.choices.map((choice) => new Option(choice));
  const input = element("select", { autocomplete: "off" }, ...options);
  input.addEventListener("change", () => {
    refuse(tried(() => binding.set(input.value)));
    input.value = binding.get();
  });
  return control(labelled(input, binding.isWide), binding, (value) => {
    // Setting it would move the choice in a menu that is open.
    if (input.value !== value) input.value = value;
  });
}

/**
 * A line of text, which changes the patch as it is typed. If it is left as text that the patch does
 * not take, the value from before the typing comes back, and the text stays to be mended.
 * @param {Binding & {maxLength?: number}} binding
 */
export function field(binding) {
  const input = element("input", { autocomplete: "off" });
  if (binding.maxLength) input.maxLength = binding.maxLength;
  /** @type {{from: string, reason: string} | null} */
  let typing = null;
  /** @type {string | null} The value that the text stands for. Null while the text is setting it. */
  let standsFor = "";

  /** @param {string} text */
  function set(text) {
    standsFor = null;
    const reason = tried(() => binding.set(text));
    standsFor = binding.get();
    return reason;
  }
  /** @param {string} value */
  function reset(value) {
    [input.value, standsFor, typing, input.ariaInvalid] = [value, value, null, false];
  }
  function finish() {
    if (!typing) return;
    const { from, reason } = typing;
    if (!reason) return reset(binding.get());
    set(from);
    [typing, input.ariaInvalid] = [null, true];
    refuse(reason);
  }
  input.addEventListener("input", () => {
    typing = { from: typing?.from ?? binding.get(), reason: set(input.value) };
    if (typing.reason) return;
    input.ariaInvalid = false;
    refuse("");
  });
  for (const end of ["change", "blur"]) input.addEventListener(end, finish);
  return control(labelled(input, true), binding, (value) => {
    if (standsFor !== null && (value !== standsFor || input.disabled)) reset(value);
  });
}

/** @param {string} text Such as "0 0, 5 −2". What is no number is left for the check to refuse. */
export function numbersIn(text) {
  return (text.replaceAll("−", "-").match(/[^\s,;]+/g) ?? []).map(Number);
}
