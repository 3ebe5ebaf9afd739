// scsynth in an audio worklet, by way of SuperSonic. Nothing of it is fetched before `boot`.

import { download } from "../request.js";

const SCOPE_SAMPLES = 2048;
const BOOT_MS = 30000;
// How often SuperSonic compares the sound card's clock with the page's.
const DRIFT_CHECK_MS = 1000;
// SuperSonic fetches these with no time limit, so they are first brought into the browser's cache.
const PARTS = [
  "client/supersonic.js",
  "client/workers/osc_out_prescheduler_worker.js",
  "core/workers/scsynth_audio_worklet.js",
  "core/wasm/scsynth-nrt.wasm",
];

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * `files` is { url, synthdefs } from the build, and `context` an AudioContext made during a press.
 * Whatever the engine reports as going wrong is passed to `onFailure`. It always ends, and after a
 * failure the context is of no more use. Keep the engine: a browser never frees all of one.
 */
export async function boot(files, context, onFailure) {
  const base = new URL(files.url, location.href).href;
  const [synthdefs] = await Promise.all([
    Promise.all(files.synthdefs.map((name) => download(`${base}synthdefs/${name}.scsyndef`))),
    ...PARTS.map((path) => download(base + path)),
  ]);
  const { SuperSonic } = await inTime(import(`${base}client/supersonic.js`));
  spareFirefox(context);
  const sonic = new SuperSonic({
    audioContext: context,
    autoConnect: false,
    workerBaseURL: `${base}client/workers/`,
    coreBaseURL: `${base}core/`,
    scsynthOptions: { numOutputBusChannels: 4, numInputBusChannels: 0 },
  });
  sonic.on("error", onFailure);
  sonic.on("in", ([address, ...details]) => address === "/fail" && onFailure(new Error(details.join(" "))));
  try {
    await inTime(sonic.init());
    for (const synthdef of synthdefs) await sonic.loadSynthDef(synthdef);
    await sonic.sync();
  } catch (failure) {
    await sonic.destroy();
    throw failure;
  }

  const { osc } = SuperSonic;
  return {
    ...wire(sonic.node, context),
    send: (message) => sonic.send(...message),
    /** `time` is on the clock of `performance.now()`. The messages run in their order. */
    sendAt(time, ...messages) {
      const ntp = (performance.timeOrigin + time) / 1000 + osc.NTP_EPOCH_OFFSET;
      sonic.sendOSC(osc.encodeBundle(ntp, messages));
    },
    purge: () => sonic.purge(),
    /** After a suspension: waits for the context to run, drops what was due, and finds the time again. */
    async wake() {
      while (context.state !== "running") {
        await new Promise((resolve) => context.addEventListener("statechange", resolve, { once: true }));
      }
      if (!(await inTime(sonic.resume()))) await pause(DRIFT_CHECK_MS);
    },
  };
}

/** Firefox on Linux can deadlock with PulseAudio when asked for the output's latency. */
function spareFirefox(context) {
  if (!/Linux.*Firefox/.test(navigator.userAgent)) return;
  context.getOutputTimestamp = () => ({ contextTime: context.currentTime, performanceTime: performance.now() });
}

function inTime(work) {
  const late = pause(BOOT_MS).then(() => Promise.reject(new Error("The engine took too long to start.")));
  return Promise.race([work, late]);
}

/** Channels 0 and 1 go to the speakers; 2 and 3, the dry voices, to two analysers for the scope. */
function wire(node, context) {
  const channels = context.createChannelSplitter(4);
  const speakers = context.createChannelMerger(2);
  node.connect(channels);
  speakers.connect(context.destination);
  const probes = [0, 1].map((side) => {
    const probe = new AnalyserNode(context, { fftSize: SCOPE_SAMPLES });
    channels.connect(speakers, side, side);
    channels.connect(probe, 2 + side);
    return probe;
  });
  return { speakers, probes };
}
