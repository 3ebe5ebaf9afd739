// Runs the Python verifier off the page's thread, since its requests block.

import { fromBase64, isSigned } from "./basics.js";

let run;

async function load({ pyodide, verifier }) {
  const archive = fetch(verifier).then((response) => response.arrayBuffer());
  const { loadPyodide } = await import(`${pyodide}pyodide.mjs`);
  const python = await loadPyodide({ indexURL: pyodide });
  python.unpackArchive(await archive, "zip");
  return python.pyimport("in_browser").run;
}

onmessage = async ({ data }) => {
  try {
    run ??= await load(data);
    const check = (...parts) => isSigned(...parts.map(fromBase64));
    const progress = (done, total) => postMessage({ progress: [done, total] });
    const outcome = await run(location.origin, JSON.stringify(data.kept), check, progress);
    postMessage({ outcome: JSON.parse(outcome) });
  } catch (error) {
    postMessage({ failure: error.message.trim().split("\n").at(-1) });
  }
};
