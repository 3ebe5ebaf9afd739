// Turns keys, the wheel and pointers into frequencies.

import { HIGHEST, LOWEST } from "./dial.js";

const SPAN = HIGHEST - LOWEST;
const WHEEL_PX_PER_STEP = 30;
const WHEEL_PX_PER_LINE = 16;
const KEY_STEPS = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
  End: SPAN,
  Home: -SPAN,
};

/** `dial` has `tenths()`, `tune(tenths)` and `open()`. */
export function listen(dial, field, scale) {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in KEY_STEPS && !event.target.closest("a")) {
      event.preventDefault();
      dial.tune(dial.tenths() + KEY_STEPS[event.key]);
    } else if (event.key === "Enter" && !event.target.closest("a, button")) {
      dial.open();
    }
  });

  let rolled = 0;
  const onWheel = (event) => {
    // Zooming, and scrolling a page too tall for its window, are left to the browser.
    const mustScroll = !field.contains(event.target) && document.body.offsetHeight > innerHeight;
    if (event.ctrlKey || mustScroll) return;
    event.preventDefault();
    const { deltaMode, deltaX, deltaY } = event;
    const delta = Math.abs(deltaX) > Math.abs(deltaY) ? deltaX : deltaY;
    rolled += deltaMode ? delta * WHEEL_PX_PER_LINE : delta;
    const steps = Math.trunc(rolled / WHEEL_PX_PER_STEP);
    rolled -= steps * WHEEL_PX_PER_STEP;
    if (steps) dial.tune(dial.tenths() + steps);
  };
  addEventListener("wheel", onWheel, { passive: false });

  onDrag(field, (startX) => {
    const [start, width] = [dial.tenths(), innerWidth];
    return (x) => dial.tune(start + (((x - startX) / width) * SPAN) / 2);
  });
  onDrag(scale, () => {
    const { left, width } = scale.getBoundingClientRect();
    return (x) => dial.tune(LOWEST + ((x - left) / width) * SPAN);
  });
}

/** `begin` is called at each press, and gives the function that follows the pointer. */
function onDrag(target, begin) {
  let follow = null;
  target.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    target.setPointerCapture(event.pointerId);
    follow = begin(event.clientX);
    follow(event.clientX);
  });
  target.addEventListener("pointermove", (event) => event.isPrimary && follow?.(event.clientX));
  target.addEventListener("lostpointercapture", (event) => {
    if (event.isPrimary) follow = null;
  });
}
