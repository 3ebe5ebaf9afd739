// scsynth in an audio worklet, by way of SuperSonic. Nothing of it is fetched before `boot`.

const SCOPE_SAMPLES = 2048;

/**
 * `files` is { url, synthdefs } from the build, and `context` an AudioContext made during a press.
 * Whatever the engine reports as going wrong is passed to `onFailure`.
 */
export async function boot(files, context, onFailure) {
  const base = new URL(files.url, location.href).href;
  const { SuperSonic } = await import(`${base}client/supersonic.js`);
  const sonic = new SuperSonic({
    audioContext: context,
    autoConnect: false,
    workerBaseURL: `${base}client/workers/`,
    coreBaseURL: `${base}core/`,
    synthdefBaseURL: `${base}synthdefs/`,
    scsynthOptions: { numOutputBusChannels: 4, numInputBusChannels: 0 },
    fetchMaxRetries: 1,
  });
  sonic.on("error", onFailure);
  sonic.on("in", ([address, ...details]) => address === "/fail" && onFailure(new Error(details.join(" "))));
  try {
    await sonic.init();
    const results = Object.values(await sonic.loadSynthDefs(files.synthdefs));
    const refused = results.find(({ success }) => !success);
    if (refused) throw new Error(refused.error);
    await sonic.sync();
  } catch (failure) {
    await sonic.destroy();
    throw failure;
  }

  const { osc } = SuperSonic;
  return {
    probes: wire(sonic.node, context),
    send: (message) => sonic.send(...message),
    /** `time` is on the clock of `performance.now()`. */
    sendAt(time, message) {
      const ntp = (performance.timeOrigin + time) / 1000 + osc.NTP_EPOCH_OFFSET;
      sonic.sendOSC(osc.encodeBundle(ntp, [message]));
    },
    purge: () => sonic.purge(),
    destroy: () => sonic.destroy(),
  };
}

/** Channels 0 and 1 go to the speakers; 2 and 3, the dry voices, to two analysers for the scope. */
function wire(node, context) {
  const channels = context.createChannelSplitter(4);
  const speakers = context.createChannelMerger(2);
  node.connect(channels);
  speakers.connect(context.destination);
  return [0, 1].map((side) => {
    const probe = new AnalyserNode(context, { fftSize: SCOPE_SAMPLES });
    channels.connect(speakers, side, side);
    channels.connect(probe, 2 + side);
    return probe;
  });
}
