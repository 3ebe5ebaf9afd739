// A knob is a range input, which serves the keyboard and screen readers, behind a dial to drag.

import { $, show } from "../frame.js";

const DRAG_PX = 160;

export class Knob {
  #root;
  #input;
  #names;

  constructor(root, onTurn) {
    this.#root = root;
    this.#input = $("input", root);
    this.#names = root.dataset.names?.split(" ");
    this.name = this.#input.name;
    this.#input.addEventListener("input", () => {
      this.#draw();
      onTurn();
    });
    $("svg", root).addEventListener("pointerdown", this.#grab);
  }

  /** A number or, on a knob with named positions, a name. */
  get value() {
    return this.#names?.[this.#input.value] ?? this.#input.valueAsNumber;
  }

  get isTurned() {
    return this.#input.value !== this.#input.defaultValue;
  }

  /** Takes text from a link. The input clamps a number; anything else means the default. */
  set(text) {
    const position = this.#names ? this.#names.indexOf(text) : /^\d{1,9}$/.test(text) ? text : -1;
    this.#input.value = position < 0 ? this.#input.defaultValue : position;
    this.#draw();
  }

  #draw() {
    const { min, max, value } = this.#input;
    this.#root.style.setProperty("--turn", (value - min) / (max - min));
    this.#input.ariaValueText = this.value;
    show($(".reading", this.#root), String(this.value));
  }

  /** Dragging up or to the right turns it up, from wherever it stood. */
  #grab = (press) => {
    const [dial, input, start] = [press.currentTarget, this.#input, this.#input.valueAsNumber];
    const drag = ({ pointerId, clientX, clientY }) => {
      if (pointerId !== press.pointerId) return;
      const before = input.value;
      const pixels = clientX - press.clientX + press.clientY - clientY;
      input.value = start + (pixels / DRAG_PX) * (input.max - input.min);
      if (input.value !== before) input.dispatchEvent(new Event("input"));
    };
    press.preventDefault();
    input.focus({ preventScroll: true, focusVisible: false });
    dial.setPointerCapture(press.pointerId);
    dial.addEventListener("pointermove", drag);
    dial.addEventListener("lostpointercapture", () => dial.removeEventListener("pointermove", drag), { once: true });
  };
}
