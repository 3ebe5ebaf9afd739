// Takes the place of a Workers AI text model. The var VERDICTS says how each slug fares:
// "good", "bad" for ever, "mended" by its first draft, or "nonsense".

import { WorkerEntrypoint } from "cloudflare:workers";

export default class extends WorkerEntrypoint {
  async run(model, { messages, max_tokens, response_format, ...unknown }) {
    const wellFormed = messages.every(({ role, content }) => role && typeof content === "string");
    if (Object.keys(unknown).length || !wellFormed || !(max_tokens > 0)) {
      throw new Error("5006: invalid request");
    }
    const given = JSON.parse(messages.at(-1).content);
    console.log(`model saw ${JSON.stringify(given)}`);
    if (!response_format) return { response: `Drafted for ${given.item.slug}. \u001b[31m` };
    const verdict = this.env.VERDICTS[given.slug.replace(/-gap-\d+$/, "")];
    if (verdict === "nonsense") return { response: "Eleven out of ten!" };
    const passes = verdict === "good" || (verdict === "mended" && given.markdown.startsWith("Drafted"));
    const gaps = passes ? [] : ["who uses it", "../../what it cost", "what comes next"];
    return { response: { json_score: 9, english_score: passes ? 8 : 3, gaps } };
  }
}
