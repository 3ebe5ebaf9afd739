// The fm page: questions, then the station that the answers tune. All of it is drawn from `place`.

import { $, $$, data, element, moving, show } from "../frame.js";
import { bandUrl, isAgentsHost } from "../hosts.js";
import { decide } from "./decide.js";
import { Deck } from "./deck.js";
import { MAX_ANSWERS, fragmentOf } from "./link.js";
import { FIRST_ROUND, firstRound, nextQuestion, readPlace, station, withAnswer, withoutAnswer, writePlace } from "./place.js";
import { isLocked, scoreOf } from "./score.js";
import { hideStation, showStation } from "./station.js";
import { SYSTEMS } from "./systems.js";
import { Player } from "./player.js";
import "./share.js";

const LETTERS = "abcd";

const questions = new Map(data.questions.map((question) => [question.id, question]));
const deck = new Deck(Player);
// By link, so that Back returns to the very station that was left.
const replies = new Map();
let place = null;
let tuning = null;

/** Takes a step that Back undoes. */
function go(next) {
  if (place.isStation) writePlace(station(place.answers), "replaceState");
  const isSame = next.isStation && fragmentOf(next.answers) === location.hash;
  writePlace(next, isSame ? "replaceState" : "pushState");
  arrive(next);
  moveFocus();
}

/** Opens or closes a question, which is no step of its own. */
function ask(id) {
  const next = { ...place, asked: id };
  writePlace(next, "replaceState");
  arrive(next);
  moveFocus();
}

function moveFocus() {
  (place.asked ? $("#question") : deck.button).focus();
}

function arrive(next) {
  place = next;
  const { answers, isStation, asked } = place;
  $("#ask").hidden = !asked;
  if (asked) showQuestion(place);
  $("#answers").replaceChildren(...answers.map(answerRow));
  $("#answers").hidden = $("#again").hidden = !answers.length;
  $("#more").hidden = !isStation || Boolean(asked) || answers.length >= MAX_ANSWERS;
  $("#share").hidden = !isStation;
  show($("#shared"), "");
  if (!isStation) tuneOut();
  else if (fragmentOf(answers) !== tuning?.link) tune(answers);
}

function showQuestion({ answers, isStation, asked }) {
  const question = questions.get(asked);
  const given = answers.find(({ q }) => q === asked);
  const count = `Question ${answers.length + 1} of ${isStation ? `up to ${MAX_ANSWERS}` : FIRST_ROUND}`;
  show($("#count"), given ? `Changing answer ${answers.indexOf(given) + 1}` : count);
  show($("#question"), question.text);
  $$("#choices button").forEach((button, at) => {
    show($("span", button), question.answers[at]);
    button.ariaCurrent = given?.a === LETTERS[at] ? "true" : null;
  });
  $("#cancel").hidden = !isStation && !given;
  $("#skip").hidden = !$("#cancel").hidden;
}

function answerRow({ q, a }) {
  const { text, answers } = questions.get(q);
  const action = (name, onclick) =>
    element("button", { type: "button", className: "plain", ariaLabel: `${name} the answer to: ${text}`, onclick }, name);
  return element(
    "li",
    {},
    element("p", {}, element("span", {}, text), " ", element("b", {}, answers[LETTERS.indexOf(a)])),
    action("Change", () => ask(q)),
    action("Remove", () => go(withoutAnswer(place, q, questions))),
  );
}

async function tune(answers) {
  tuning?.waiting.abort();
  const own = { link: fragmentOf(answers), waiting: new AbortController() };
  tuning = own;
  show($("#status"), "Tuning…");
  $("#hurry").hidden = false;
  $("#retry").hidden = true;
  const reply = replies.get(own.link) ?? (await decide(answers, own.waiting.signal));
  // The visitor may have moved on while the server thought.
  if (tuning !== own) return;
  replies.set(own.link, reply);
  const { key, decision } = reply;
  const { knot, axes } = SYSTEMS[decision.system];
  const hue = isLocked(decision) ? parseInt(key, 16) % 360 : null;
  deck.tune({ score: scoreOf(key, decision), sigma: decision.sigma, hue, knot, axes });
  $("#hurry").hidden = true;
  show($("#status"), `Tuned to ${decision.system}, ${decision.scale}, ${decision.bpm} BPM.`);
  showStation(reply);
}

function tuneOut() {
  tuning?.waiting.abort();
  tuning = null;
  deck.tune(null);
  $("#hurry").hidden = true;
  show($("#status"), namesStation() ? "That link names no station here." : "");
  hideStation();
}

const namesStation = () => /^#q\d/i.test(location.hash);

function followHistory() {
  // Another fragment, such as the skip link's, leaves the visitor where they were.
  const staysPut = place && location.hash && !namesStation();
  const next = staysPut ? place : readPlace(questions);
  // A broken link stays in the address bar, where it can be mended.
  if (next.isStation || !namesStation()) writePlace(next, "replaceState");
  arrive(next);
}

$$("#choices button").forEach((button, at) =>
  button.addEventListener("click", () => go(withAnswer(place, { q: place.asked, a: LETTERS[at] }, questions))),
);
$("#skip").addEventListener("click", () => go(station(data.house)));
$("#again").addEventListener("click", () => go(firstRound([], questions)));
$("#more").addEventListener("click", () => ask(nextQuestion(place.answers, questions)));
$("#cancel").addEventListener("click", () => ask(place.isStation ? null : nextQuestion(place.answers, questions)));
$("#hurry").addEventListener("click", () => {
  tuning.waiting.abort();
  moveFocus();
});
$("#retry").addEventListener("click", () => {
  replies.delete(tuning.link);
  tune(place.answers);
  moveFocus();
});
// The second click of a double click would land on whatever the first one brought up.
$("main").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
// The agents' host refuses /decide, so the page leaves it if the band has a host of its own.
const home = new URL(bandUrl("fm", location, data.domains));
const isOnAgentsHost = isAgentsHost(location, data.domains);
if (isOnAgentsHost && home.host !== location.host) location.replace(home + location.hash);
else if (!moving) {
  // A new fragment has no state, and is left to `hashchange`, which comes once it has been scrolled to.
  addEventListener("popstate", ({ state }) => state && followHistory());
  addEventListener("hashchange", followHistory);
  followHistory();
}
