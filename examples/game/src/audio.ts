// Plays a Sound by synthesising its notes.
import type { Settings, Sound } from "../../../build/content.js";

let context: AudioContext | undefined;

export function sound({ wave, volume, notes }: Sound, { audio }: Settings): void {
  if (audio.muted || !navigator.userActivation?.hasBeenActive) return;
  context ??= new AudioContext();
  let start = context.currentTime;
  for (const [pitch, seconds] of notes) {
    const gain = new GainNode(context);
    gain.gain.setValueAtTime(volume * audio.volume * 0.5, start).linearRampToValueAtTime(0, start + seconds);
    const source =
      wave === "noise" ? noise(context, pitch) : new OscillatorNode(context, { type: wave, frequency: pitch });
    source.connect(gain).connect(context.destination);
    source.start(start);
    start += seconds;
    source.stop(start);
  }
}

/** Its pitch is how often it takes a new value. */
function noise(context: AudioContext, pitch: number): AudioBufferSourceNode {
  const buffer = new AudioBuffer({ length: 4000, sampleRate: 8000 });
  buffer.copyToChannel(
    Float32Array.from({ length: buffer.length }, () => Math.random() * 2 - 1),
    0,
  );
  return new AudioBufferSourceNode(context, { buffer, loop: true, playbackRate: pitch / 1000 });
}
