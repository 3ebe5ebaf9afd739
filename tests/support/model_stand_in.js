// Takes the place of Workers AI behind the AI binding: `network.stand_in("AI", this file)`.
//
// It refuses a request that breaks a model's documented schema. The var FAULTS maps a piece of
// text to the name of a fault, which strikes any request that holds that text.

import { WorkerEntrypoint } from "cloudflare:workers";

let calls = 0;

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isText = (value) => typeof value === "string" && value !== "";
const within = (count, least, most) => count >= least && count <= most;

function demand(holds, rule) {
  if (!holds) throw new Error(`5006: invalid request: ${rule}`);
}

function demandOnly(value, names) {
  demand(isObject(value) && Object.keys(value).every((name) => names.includes(name)), `only ${names}`);
}

/** The last option by name wins a choice, and a score lies three quarters of the way up. */
function answerTo(question) {
  demandOnly(question, ["type", "instructions", "criteria"]);
  const { type, instructions, criteria } = question;
  demand(isText(instructions), "instructions");
  if (type === "noul") return { type, noul: 0.5 };
  if (type === "score") {
    demand(Array.isArray(criteria) && within(criteria.length, 2, 10) && criteria.every(isText), "levels");
    const probabilities = { ...criteria.map((_, at) => ({ 0: 0.25, [criteria.length - 1]: 0.75 })[at] ?? 0) };
    return { type, score: 0.75 * (criteria.length - 1), probabilities, legend: { ...criteria }, confidence: 0.1 };
  }
  demand(type === "choice" && isObject(criteria), "a known type");
  const options = Object.keys(criteria).sort();
  demand(within(options.length, 2, 255), "options");
  demand(Object.values(criteria).every((text) => text === null || isText(text)), "descriptions");
  const choice = options.at(-1);
  const share = (option) => (option === choice ? 0.5 : Number((0.5 / (options.length - 1)).toFixed(4)));
  const probabilities = Object.fromEntries(options.map((option) => [option, share(option)]));
  return { type, choice, probabilities, confidence: 0.1 };
}

function clefFlash(input) {
  demandOnly(input, ["model", "state", "questions", "images"]);
  demand(input.model === "clef-flash", "model");
  demand(isText(input.state) || (typeof input.state === "object" && input.state !== null), "state");
  demand(isObject(input.questions) && within(Object.keys(input.questions).length, 1, 64), "questions");
  const answers = Object.entries(input.questions).map(([id, question]) => {
    demand(/^[\w.-]{1,100}$/.test(id), "question ids");
    return [id, answerTo(question)];
  });
  // Tests count calls by the tokens, which go up by one with each.
  const usage = { input_tokens: 1000 + calls, output_tokens: 0 };
  return { model: "clef-flash", answers: Object.fromEntries(answers), usage };
}

const MODELS = { "@cf/cloudflare/clef-flash": clefFlash };

const FAULTS = {
  throws() {
    throw new Error("3040: no capacity");
  },
  stalls: (reply) => scheduler.wait(120_000).then(() => reply),
  nothing: () => undefined,
  null: () => null,
  prose: () => "I would suggest some jazz.",
  stream: () => new Response("data: {}").body,
  wrapped: (reply) => ({ result: reply, success: true, errors: [] }),
  partial: (reply) => ({ ...reply, answers: { system: reply.answers.system } }),
  nan: (reply) => ({ ...reply, answers: { ...reply.answers, tempo: { type: "score", score: NaN } } }),
};

export default class extends WorkerEntrypoint {
  async run(model, input) {
    calls++;
    if (!(model in MODELS)) throw new Error(`5007: no such model ${model}`);
    const reply = MODELS[model](input);
    const sent = JSON.stringify(input);
    const fault = Object.entries(this.env.FAULTS ?? {}).find(([text]) => sent.includes(text));
    return fault ? FAULTS[fault[1]](reply) : reply;
  }
}
