// Makes each snippet name the host that this page came from, and gives it a Copy button.

import { $, $$, data, show } from "./frame.js";
import { agentsOrigin } from "./hosts.js";
import { _ } from "./labels.js";

const NOTICE_MS = 1500;
const origin = agentsOrigin(location, data.domains);

for (const snippet of $$(".snippet")) {
  const [code, button] = [$("code", snippet), $("button", snippet)];
  show(code, code.textContent.replaceAll(data.origin, origin));
  button.hidden = false;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = _("Copied");
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = _("Selected");
    }
    setTimeout(() => (button.textContent = _("Copy")), NOTICE_MS);
  };
}
