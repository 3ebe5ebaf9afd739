// Asks the server for a station, and says in words who chose it.

import { RequestFailure, refusalIn, request } from "../request.js";
import { draw, keyOf } from "./draw.js";

// Longer than the server waits for its budget and the model together.
const PATIENCE_SECONDS = 12;

const FALLBACKS = {
  rate_limited: "This address has asked the model too often this minute",
  over_budget: "The model has used up today’s budget",
  unavailable: "The model is not available",
};

/** Always gives a station. If it is the page's own draw, as after `signal`, `failure` says why. */
export async function decide(answers, signal) {
  let failure;
  try {
    const response = await request("/decide", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ v: 1, answers }),
      seconds: PATIENCE_SECONDS,
      signal,
    });
    const reply = await response.json().catch(() => null);
    if (reply?.decision) return reply;
    failure = response.ok ? "the reply held no station" : refusalIn(response).message;
  } catch (error) {
    failure = error instanceof RequestFailure ? error.message : "you stopped waiting";
  }
  return { decision: draw(answers), key: keyOf(answers), source: "local", failure };
}

export function credit({ source, reason, failure, cached, ms, inputTokens, costUsd }) {
  if (failure) return `Your answers seeded a local draw, because ${failure}.`;
  if (source === "local") return `${FALLBACKS[reason]}, so your answers seeded a local draw.`;
  if (cached) return "Clef Flash chose this for the same answers earlier, so it cost nothing now.";
  const cost = costUsd === undefined ? "" : `, from ${inputTokens} tokens, for $${costUsd.toFixed(6)}`;
  return `Clef Flash chose this in ${ms} ms${cost}.`;
}
