// Makes a tool's example call, and shows what comes back.

import { $, $$, show } from "../frame.js";
import { _ } from "../labels.js";
import { request } from "../request.js";
import { callOnPress } from "./calls.js";

for (const example of $$(".example")) {
  const [status, reply] = [$("output", example), $("pre", example)];
  callOnPress($("button", example), async () => {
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
  });
}
