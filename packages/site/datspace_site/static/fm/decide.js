// Asks the server for a station, and says in words who chose it.

import { draw, keyOf } from "./draw.js";

// Longer than the server waits for its budget and the model together.
const PATIENCE_MS = 12000;

const FALLBACKS = {
  rate_limited: "This address has asked the model too often this minute",
  over_budget: "The model has used up today’s budget",
  unavailable: "The model is not available",
  unreachable: "The server could not be reached",
};

/** Always gives a station. A reply from the server also corrects `time`. */
export async function decide(answers, time) {
  const sent = performance.now();
  try {
    const response = await fetch("/decide", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ v: 1, answers }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const reply = await response.json();
    if (!reply.decision) throw new Error("no decision");
    time.correct(reply, performance.now() - sent);
    return reply;
  } catch {
    return { decision: draw(answers), key: keyOf(answers), source: "local", reason: "unreachable" };
  }
}

export function credit({ source, reason, cached, ms, inputTokens, costUsd }) {
  if (source === "local") return `${FALLBACKS[reason]}, so your answers seeded a local draw.`;
  if (cached) return "Clef Flash chose this for the same answers earlier, so it cost nothing now.";
  const cost = costUsd === undefined ? "" : `, from ${inputTokens} tokens, for $${costUsd.toFixed(6)}`;
  return `Clef Flash chose this in ${ms} ms${cost}.`;
}
