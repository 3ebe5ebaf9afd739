// The XY pad: a surface for a mouse or a finger, and two sliders, which only keys leave bent.

const PAGE_KEYS = { PageUp: 0.5, PageDown: -0.5 };
const clamp = (value) => Math.max(-1, Math.min(1, value));

export class Pad {
  /** { x, y }, each from -1 to 1 with up positive, or null when nobody holds it. */
  position = null;
  #surface;
  #sliders;
  #onMove;
  #isEscaped = false;
  #isKeyed = true;

  constructor(surface, sliders, onMove) {
    [this.#surface, this.#sliders, this.#onMove] = [surface, sliders, onMove];
    // A finger sends moves only while it touches, and leaves when it lifts.
    surface.addEventListener("pointerdown", (event) => {
      this.#isEscaped = false;
      this.#point(event);
    });
    surface.addEventListener("pointermove", (event) => this.#isEscaped || this.#point(event));
    surface.addEventListener("pointerenter", () => (this.#isEscaped = false));
    surface.addEventListener("pointerleave", this.#letGo);
    addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      // A mouse that rests on the surface would take hold again with its next tremor.
      this.#isEscaped = true;
      this.#letGo();
    });
    for (const slider of sliders) {
      slider.addEventListener("pointerdown", () => (this.#isKeyed = false));
      // A tap moves the slider only after the finger has lifted, and ends with `change`.
      for (const end of ["pointerup", "touchend", "touchcancel", "change"]) {
        slider.addEventListener(end, () => this.#isKeyed || this.#letGo());
      }
      slider.addEventListener("input", this.#slide);
      slider.addEventListener("keydown", this.#press);
      slider.addEventListener("blur", ({ relatedTarget }) => sliders.includes(relatedTarget) || this.#letGo());
    }
  }

  set live(live) {
    if (!live) this.#letGo();
    this.#surface.classList.toggle("live", live);
    for (const slider of this.#sliders) slider.disabled = !live;
  }

  #move(position) {
    if (this.#sliders[0].disabled) return;
    this.position = position;
    this.#sliders[0].value = position?.x ?? 0;
    this.#sliders[1].value = position?.y ?? 0;
    this.#onMove(position);
  }

  #letGo = () => this.position && this.#move(null);

  #point = ({ clientX, clientY }) => {
    const { left, top, width, height } = this.#surface.getBoundingClientRect();
    this.#move({ x: clamp((2 * (clientX - left)) / width - 1), y: clamp(1 - (2 * (clientY - top)) / height) });
  };

  #slide = () => this.#move({ x: this.#sliders[0].valueAsNumber, y: this.#sliders[1].valueAsNumber });

  #press = (event) => {
    this.#isKeyed = true;
    if (!(event.key in PAGE_KEYS)) return;
    event.preventDefault();
    event.target.value = clamp(event.target.valueAsNumber + PAGE_KEYS[event.key]);
    this.#slide();
  };
}
