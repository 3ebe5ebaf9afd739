// A link holds a whole patch in its fragment: #patch=<deflated JSON in base64url>&v=1
// After a change of tempo it also has from=<ms>, the time from which its bars are counted.

import { GENESIS_MS } from "../clock.js";
import { textOf } from "../fm/link.js";
import { patchOfKnobs } from "./eight-knobs.js";
import { BadPatch, brief, checked } from "./patch.js";
import { cueFrom, startOf } from "./timeline.js";

// Above the largest patch that there can be.
const MOST_BYTES = 64 * 1024;

/** @param {import("./timeline.js").Cue} cue */
export async function fragmentOf(cue) {
  const json = new Blob([JSON.stringify(brief(cue.patch))]).stream();
  const deflated = new Response(json.pipeThrough(new CompressionStream("deflate")));
  const base64 = btoa(String.fromCharCode(...new Uint8Array(await deflated.arrayBuffer())));
  const packed = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const from = startOf(cue) === GENESIS_MS ? "" : `&from=${startOf(cue)}`;
  // The version comes last, so that dropping a sentence's punctuation takes none of the patch.
  return `#patch=${packed}${from}&v=1`;
}

/**
 * Null for a fragment that is not the studio's. Throws a BadPatch.
 * @param {string} fragment
 */
export async function cueIn(fragment) {
  if (!fragment.includes("=")) return null;
  const settings = new URLSearchParams(textOf(fragment));
  const packed = settings.get("patch");
  if (packed === null) return cueFrom(patchOfKnobs(settings));
  const from = settings.get("from") ?? "";
  const isPast = /^-?\d{1,14}$/.test(from) && Number(from) < Date.now();
  return cueFrom(checked(await unpacked(packed)), isPast ? Number(from) : GENESIS_MS);
}

/** @param {string} packed */
async function unpacked(packed) {
  const chunks = [];
  try {
    const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]);
    const reader = bytes.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    for (let size = 0; size <= MOST_BYTES; ) {
      const { value } = await reader.read();
      if (!value) return JSON.parse(await new Blob(chunks).text());
      chunks.push(value);
      size += value.length;
    }
  } catch {
    throw new BadPatch("it is cut short or damaged");
  }
  throw new BadPatch(`it holds over ${MOST_BYTES / 1024} KiB`);
}
