// The button that copies this page's link.

import { $, show } from "../frame.js";

const NOTICE_MS = 4000;
let timer;

$("#share").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(location.href);
    show($("#shared"), "Copied.");
  } catch {
    show($("#shared"), "Copy the link from the address bar.");
  }
  clearTimeout(timer);
  timer = setTimeout(() => show($("#shared"), ""), NOTICE_MS);
});
