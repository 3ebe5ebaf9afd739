// The buttons that make real calls, which add to the ledger that this page counts.

import { recount } from "./ledger.js";

/**
 * Runs `makeCalls` on a press, unless it is still running from the last.
 * @param {HTMLElement} button
 * @param {() => Promise<void>} makeCalls
 */
export function callOnPress(button, makeCalls) {
  button.onclick = async () => {
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    await makeCalls();
    button.ariaDisabled = null;
    recount();
  };
}
