"""The ten SynthDefs. Each `ds_` function describes a graph that scsynth runs in the browser.

Voices add themselves to one stereo bus, which `ds_master` reads. Left and right differ on
purpose: the scope plots one against the other, and equal channels would draw a bare line.
One-shots free themselves; held voices last until `gate` is 0.
"""

import math
from typing import Any, TypeAlias

from supriya import DoneAction, Envelope, synthdef
from supriya.ugens import (
    HPF,
    LPF,
    DelayC,
    Dust,
    EnvGen,
    Impulse,
    In,
    Lag,
    LeakDC,
    LFNoise1,
    LFPulse,
    Limiter,
    Line,
    Linen,
    LocalIn,
    LocalOut,
    MoogFF,
    OffsetOut,
    Out,
    Pan2,
    PinkNoise,
    Select,
    SinOsc,
    TRand,
    UGen,
    WhiteNoise,
    XLine,
)
from supriya.ugens.core import param, ugen

# A number in the signature, and a node of the graph by the time the body runs.
Signal: TypeAlias = Any

SPEAKERS, SCOPE, VOICES = 0, 2, 16
PAD_X, PAD_Y = 0, 1
QUARTER_TURN = math.pi / 2
FREE = DoneAction.FREE_SYNTH


# scsynth has these two, but supriya does not describe them.
@ugen(ar=True, is_multichannel=True, channel_count=2)
class GrainSin(UGen):
    trigger = param(0)
    duration = param(1)
    frequency = param(440)
    pan = param(0)
    envelope_buffer = param(-1)
    maximum_grains = param(512)


@ugen(ar=True, channel_count=2, fixed_channel_count=True)
class FreeVerb2(UGen):
    left = param()
    right = param()
    mix = param(0.33)
    room = param(0.5)
    damping = param(0.5)


def pad(axis: int, factor: float, reach: Signal = 1) -> Signal:
    """1 at the pad's centre, `factor` at one edge and its inverse at the other."""
    return (In.kr(bus=axis) * reach * math.log(factor)).exponential()


def smooth(source: Signal, seconds: Signal) -> Signal:
    return Lag.kr(source=source, lag_time=seconds)


def strike(seconds: Signal, trigger: Signal = 1, done: DoneAction = FREE) -> Signal:
    envelope = Envelope.percussive(attack_time=0.002, release_time=seconds)
    return EnvGen.ar(envelope=envelope, gate=trigger, done_action=done)


def held(gate: Signal, attack: float, release: float) -> Signal:
    return Linen.kr(gate=gate, attack_time=attack, release_time=release, done_action=FREE)


def once(channels: Signal) -> None:
    # Plain Out would move each onset to the start of a block of 128 samples.
    OffsetOut.ar(bus=VOICES, source=channels)


@synthdef()
def ds_sine(
    freq: Signal = 2000,
    ratio: Signal = 1.5,
    hold: Signal = 0.03,
    release: Signal = 0.004,
    amp: Signal = 0.2,
    reach: Signal = 1,
) -> None:
    """A pip or, with a long release, a bell. The right channel is `ratio` times the left."""
    shape = Envelope([0, 1, 1, 0], [0.002, hold, release], [0, 0, -5])
    level = EnvGen.ar(envelope=shape, time_scale=pad(PAD_X, 4, reach), done_action=FREE) * amp
    pitch = freq * pad(PAD_Y, 2, reach)
    once([SinOsc.ar(frequency=tone.min(16000)) * level for tone in (pitch, pitch * ratio)])


@synthdef()
def ds_click(cutoff: Signal = 2000, pan: Signal = 0, amp: Signal = 0.5) -> None:
    Line.kr(duration=0.02, done_action=FREE)
    click = HPF.ar(source=Impulse.ar(frequency=0), frequency=cutoff)
    once(Pan2.ar(source=click, position=pan, level=amp))


@synthdef()
def ds_burst(length: Signal = 0.02, cutoff: Signal = 6000, amp: Signal = 0.2) -> None:
    """High-passed noise, which also serves as the hi-hat."""
    level = strike(length * pad(PAD_X, 2)) * amp
    once([HPF.ar(source=WhiteNoise.ar(), frequency=cutoff) * level for _ in range(2)])


@synthdef()
def ds_fm(
    freq: Signal = 330,
    ratio: Signal = 2,
    index: Signal = 3,
    length: Signal = 0.2,
    pan: Signal = 0,
    amp: Signal = 0.2,
) -> None:
    """Two operators. The index dies in half the note's time, so each note ends pure."""
    seconds = length * pad(PAD_X, 4)
    depth = (index * pad(PAD_Y, 3)).min(12) * Line.ar(start=1, stop=0, duration=seconds / 2)
    bend = SinOsc.ar(frequency=freq * ratio) * depth
    level = strike(seconds) * amp
    left = SinOsc.ar(frequency=freq, phase=bend) * (1 - pan).min(1)
    right = SinOsc.ar(frequency=freq, phase=bend + QUARTER_TURN) * (1 + pan).min(1)
    once([left * level, right * level])


@synthdef()
def ds_kick(freq: Signal = 46, length: Signal = 0.4, amp: Signal = 0.4) -> None:
    pitch = freq * (1 + XLine.ar(start=7, stop=0.02, duration=0.085))
    sines = SinOsc.ar(frequency=pitch, phase=[0, QUARTER_TURN * 0.6])
    once((sines * strike(length) * 2).tanh() * amp)


@synthdef()
def ds_cloud(
    freq0: Signal = 440,
    freq1: Signal = 550,
    freq2: Signal = 660,
    freq3: Signal = 880,
    rate: Signal = 30,
    size: Signal = 0.06,
    spray: Signal = 0.005,
    amp: Signal = 0.2,
    gate: Signal = 1,
) -> None:
    """Sine grains at random moments, each on one of four tones and off it by up to `spray`."""
    per_second = (smooth(rate, 0.3) * pad(PAD_X, 8)).min(400)
    seconds = (size * pad(PAD_Y, 4)).min(0.3)
    trigger = Dust.kr(density=per_second)

    def pick(low: Signal, high: Signal) -> Signal:
        return TRand.kr(minimum=low, maximum=high, trigger=trigger)

    tone = Select.kr(selector=pick(0, 3.999), sources=[freq0, freq1, freq2, freq3])
    grains = GrainSin.ar(
        trigger=trigger,
        duration=seconds,
        frequency=tone * pick(1 - spray, 1 + spray),
        pan=pick(-1, 1),
    )
    # Overlapping grains add in power, so this keeps a thick cloud as loud as a thin one.
    overlap = (per_second * seconds).max(1).sqrt()
    Out.ar(bus=VOICES, source=grains * (smooth(amp, 0.2) / overlap * held(gate, 0.5, 1.5)))


@synthdef()
def ds_drone(
    root: Signal = 82,
    ratio1: Signal = 1.5,
    ratio2: Signal = 2,
    ratio3: Signal = 3,
    ratio4: Signal = 4,
    ratio5: Signal = 6,
    partials: Signal = 6,
    tilt: Signal = 0.7,
    beating: Signal = 0.3,
    amp: Signal = 0.2,
    gate: Signal = 1,
) -> None:
    """Six pairs of sines, each `tilt` times as loud as the one below and detuned to beat."""
    slope = smooth(tilt, 1) * pad(PAD_Y, 2)
    apart = beating * pad(PAD_X, 10)
    ratios = [1, *(smooth(ratio, 6) for ratio in (ratio1, ratio2, ratio3, ratio4, ratio5))]
    left: Signal = 0
    right: Signal = 0
    power: Signal = 0
    for number, ratio in enumerate(ratios):
        weight = slope**number * (smooth(partials, 3) - number).clip(0, 1)
        swell = weight * (LFNoise1.kr(frequency=0.2) * 0.15 + 0.85)
        detune = apart * (0.5 + number / 4)
        low = SinOsc.ar(frequency=root * ratio - detune / 2) * swell
        high = SinOsc.ar(frequency=root * ratio + detune / 2, phase=QUARTER_TURN) * swell
        # Each side hears a little of the other, so the beating survives headphones.
        left, right = left + low + high * 0.4, right + high + low * 0.4
        power += weight * weight
    level = amp / power.sqrt() * held(gate, 1.5, 3)
    Out.ar(bus=VOICES, source=[left * level, right * level])


@synthdef("tr")
def ds_fold(
    play: Signal = 0,
    freq: Signal = 82,
    drive: Signal = 3,
    cutoff: Signal = 900,
    length: Signal = 0.25,
    amp: Signal = 0.2,
    gate: Signal = 1,
) -> None:
    """Two sines folded back on themselves, into a ladder filter. `play` sounds a note."""
    envelope = strike(length, play, DoneAction.NOTHING)
    pitch = smooth(freq, 0.02)
    depth = 0.6 + smooth(drive, 0.05) * pad(PAD_X, 3) * (envelope * 0.7 + 0.3)
    opening = (smooth(cutoff, 0.05) * pad(PAD_Y, 4) * (envelope * 2 + 0.5)).min(14000)
    level = envelope * amp * held(gate, 0.01, 0.5)
    channels = []
    for phase in (0, QUARTER_TURN / 2):
        pair = SinOsc.ar(frequency=pitch, phase=phase) + SinOsc.ar(frequency=pitch * 2.003) * 0.4
        folded = MoogFF.ar(source=(pair * depth).fold2(1), frequency=opening, gain=1.5)
        # Folding hollows out the fundamental, so some is put back.
        channels.append((LeakDC.ar(source=folded) * 2.5 + pair * 0.5) * level)
    Out.ar(bus=VOICES, source=channels)


@synthdef("tr", "tr")
def ds_bits(
    play: Signal = 0,
    play_bass: Signal = 0,
    freq: Signal = 440,
    bass: Signal = 110,
    length: Signal = 0.15,
    amp: Signal = 0.1,
    gate: Signal = 1,
) -> None:
    """A one-bit speaker has no volume, so a note fades by narrowing its pulse."""

    def beeper(pitch: Signal, seconds: Signal, trigger: Signal) -> Signal:
        narrowing = Envelope([0, 0.5, 0], [0, seconds * pad(PAD_X, 4)], [0, -2])
        width = EnvGen.kr(envelope=narrowing, gate=trigger)
        return LFPulse.ar(frequency=pitch * pad(PAD_Y, 2), width=width) * (width > 0.004)

    melody, low = beeper(freq, length, play), beeper(bass, length * 2.5, play_bass)
    level = amp * held(gate, 0.01, 0.5)
    sides = (melody, melody.max(low))
    Out.ar(bus=VOICES, source=[LeakDC.ar(source=side) * level for side in sides])


@synthdef()
def ds_master(
    echo: Signal = 0.25,
    space: Signal = 0.3,
    cutoff: Signal = 8000,
    hiss: Signal = 0,
    x: Signal = 0,
    y: Signal = 0,
    glide: Signal = 0.1,
    gate: Signal = 1,
) -> None:
    """Echo, reverb, hiss, tone and a limiter. It also smooths the pad for the voices."""
    Out.kr(bus=PAD_X, source=[smooth(x, glide), smooth(y, glide)])
    room = smooth(space, 0.3)
    dry = In.ar(bus=VOICES, channel_count=2)
    # The bass stays out of the effects, where it would only turn to mud.
    send: Signal = HPF.ar(source=dry, frequency=220)
    back = LocalIn.ar(channel_count=2) * (0.25 + room * 0.4)
    crossed = [back[1] + (send[0] + send[1]) / 2, back[0]]
    delayed = DelayC.ar(source=crossed, maximum_delay_time=1, delay_time=smooth(echo, 0.4))
    echoes: Signal = LPF.ar(source=delayed, frequency=5000)
    LocalOut.ar(source=echoes)
    echoes *= room * 0.5
    reverb = FreeVerb2.ar(
        left=send[0] + echoes[0], right=send[1] + echoes[1], mix=1, room=0.5 + room * 0.47
    )
    noise = HPF.ar(source=[PinkNoise.ar(), PinkNoise.ar()], frequency=400) * smooth(hiss, 1)
    mix = dry + echoes + reverb * (room * 0.55) + noise
    toned = LPF.ar(source=mix, frequency=smooth(cutoff, 0.3))
    fade = Linen.kr(gate=gate, attack_time=0.1, release_time=0.8)
    Out.ar(bus=SPEAKERS, source=Limiter.ar(source=toned, level=0.89, duration=0.004) * fade)
    # Reverb would smear the figure, so the scope gets the voices dry.
    Out.ar(bus=SCOPE, source=dry * fade)
