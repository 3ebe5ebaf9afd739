// Makes a tool's example call, and shows what comes back.

import { $, $$, show } from "../frame.js";
import { _ } from "../labels.js";
import { request } from "../request.js";

for (const example of $$(".example")) {
  const [button, status, reply] = [$("button", example), $("output", example), $("pre", example)];
  button.onclick = async () => {
    if (button.getAttribute("aria-disabled") === "true") return;
    button.setAttribute("aria-disabled", true);
    reply.hidden = true;
    show(status, _("Asking"));
    try {
      const response = await request(example.dataset.target, { cache: "no-store" });
      show(reply, await response.text());
      reply.hidden = false;
      show(status, _("Answered %(status)s", { status: response.status }));
    } catch (failure) {
      show(status, _("No answer: %(cause)s.", { cause: /** @type {Error} */ (failure).message }));
    }
    button.removeAttribute("aria-disabled");
  };
}
