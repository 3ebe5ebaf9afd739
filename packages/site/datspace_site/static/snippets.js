// Makes each snippet name the host that this page came from, and gives it a Copy button.

import { $, $$, data, show } from "./frame.js";
import { agentsOrigin } from "./hosts.js";

const NOTICE_MS = 1500;
const origin = agentsOrigin(location, data.domains);

for (const snippet of $$(".snippet")) {
  const [code, button] = [$("code", snippet), $("button", snippet)];
  show(code, code.textContent.replaceAll(data.origin, origin));
  button.hidden = false;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), NOTICE_MS);
  };
}
