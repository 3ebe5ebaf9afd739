// Takes the place of send_email. A letter that holds "fail N" is refused N times.

import { WorkerEntrypoint } from "cloudflare:workers";

const tries = new Map();

export default class extends WorkerEntrypoint {
  async send(letter) {
    const tried = (tries.get(letter.text) ?? 0) + 1;
    tries.set(letter.text, tried);
    if (tried <= Number(letter.text.match(/fail (\d+)/)?.[1] ?? 0)) {
      throw new Error(`E_DELIVERY_FAILED: no route for ${letter.replyTo}`);
    }
    console.log(`delivered ${JSON.stringify(letter)}`);
    return { messageId: crypto.randomUUID() };
  }
}
