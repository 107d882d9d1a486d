// Encodes each asset as the project hands it on, so that no value has to be kept.
import type { AssetSink } from "../repo/asset-kind.js";
import type { Encoder } from "../runtime/format/encoder.js";
import { Misfit } from "../runtime/format/errors.js";
import type { Model } from "../runtime/format/model.js";
import { type Problem, subjectOf } from "../schema/problem.js";

export interface EncodedType {
  readonly entry: number;
  /** Undefined for an asset that is gone, or has errors. */
  readonly blobs: Map<string, Uint8Array | undefined>;
  readonly reasons: Map<string, string>;
}

const SLAB_BYTES = 2 ** 20;

export class Encoding implements AssetSink {
  readonly types: ReadonlyMap<string, EncodedType>;
  private slab = new Uint8Array(0);
  private used = 0;

  constructor(
    model: Model,
    private readonly encoder: Encoder,
    readonly progress?: AssetSink["progress"],
  ) {
    this.types = new Map(model.types.map(({ name, entry }) => [name, { entry, blobs: new Map(), reasons: new Map() }]));
  }

  put(type: string, key: string, value: unknown, reason: string): Problem | undefined {
    const encoded = this.types.get(type);
    if (!encoded) return undefined;
    try {
      encoded.blobs.set(
        key,
        value === undefined ? undefined : this.keep(this.encoder.encode(encoded.entry, key, value)),
      );
      encoded.reasons.set(key, reason);
      return undefined;
    } catch (cause) {
      if (!(cause instanceof Misfit)) throw cause;
      encoded.blobs.set(key, undefined);
      const { path, expected } = cause;
      return { code: "wrong-type", path, message: `${subjectOf(path)} cannot be baked: it must be ${expected}` };
    }
  }

  /** Blobs share large buffers, since a buffer each would cost more than encoding them. */
  private keep(bytes: Uint8Array): Uint8Array {
    if (this.used + bytes.length > this.slab.length) {
      this.slab = new Uint8Array(Math.max(bytes.length, Math.min(SLAB_BYTES, 4096 + 4 * this.slab.length)));
      this.used = 0;
    }
    this.slab.set(bytes, this.used);
    this.used += bytes.length;
    return this.slab.subarray(this.used - bytes.length, this.used);
  }
}
