// Runs the Python verifier off the page's thread, since its requests block.

import { download, RequestFailure, refusalIn } from "../request.js";
import { fromBase64, isSigned } from "./basics.js";
import { waitOut } from "./getter.js";

// What in_browser.py calls `Host`.
const host = {
  origin: location.origin,
  is_signed: (...parts) => isSigned(...parts.map(fromBase64)),
  progress: (done, total) => postMessage({ progress: { done, total } }),
  asking: () => postMessage({}),
  async refused(status, retryAfter, mayWait) {
    const failure = refusalIn(new Response(null, { status, headers: { "retry-after": retryAfter } }));
    if (mayWait && (await waitOut(failure, (wait) => postMessage({ wait })))) return "";
    return failure.message;
  },
};

let run;

/** Rejects if any WebAssembly fails to start, after which `loadPyodide` would wait for ever. */
function wasmFailure() {
  const { instantiateStreaming } = WebAssembly;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...given) => instantiateStreaming(...given).catch(reject);
  });
}

async function load({ pyodide, verifier }) {
  const archive = await download(verifier);
  // Pyodide fetches these with no time limit, and hides why one failed. They go one at a time,
  // or on a slow line the last would seem to be silent.
  for (const file of pyodide.files) await download(pyodide.url + file);
  const { loadPyodide } = await import(`${pyodide.url}pyodide.mjs`);
  const python = await Promise.race([wasmFailure(), loadPyodide({ indexURL: pyodide.url })]);
  python.unpackArchive(archive, "zip");
  return python.pyimport("in_browser").run;
}

onmessage = async ({ data }) => {
  try {
    run ??= await load(data);
    const outcome = await run(host, JSON.stringify(data.kept));
    postMessage({ outcome: JSON.parse(outcome) });
  } catch (error) {
    console.error(error);
    const cause = run ? "it stopped with an error" : "it did not start";
    postMessage({ failure: error instanceof RequestFailure ? error.message : cause });
  }
};
