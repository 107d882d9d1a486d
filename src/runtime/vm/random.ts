// Seeded random numbers, from the published generator sfc32 ("small fast counting"). `Math.random` would not do, since
// it cannot be seeded, and a save must hold the generator's state.

export class Random {
  readonly state = new Uint32Array(4);

  constructor(seed: number) {
    const bits = new DataView(new ArrayBuffer(8));
    bits.setFloat64(0, seed);
    this.state.set([0, bits.getUint32(0), bits.getUint32(4), 1]);
    // The first numbers are thrown away, because similar seeds give similar ones.
    for (let i = 0; i < 16; i += 1) this.next();
  }

  /** Returns a number that is at least 0 and below 1. */
  next(): number {
    const { state } = this;
    const b = state[1] as number;
    const c = state[2] as number;
    const count = state[3] as number;
    const result = ((state[0] as number) + b + count) >>> 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + result;
    state[3] = count + 1;
    return result / 0x1_0000_0000;
  }
}
