// Encodes each asset as soon as the evaluate stage finishes it, so that no value has to be kept. An asset's bytes are
// called its blob, and wait here for the pack stage.
import type { AssetSink } from "../../repo/asset-kind.js";
import type { Encoder } from "../../runtime/format/encoder.js";
import { TypeMismatchError } from "../../runtime/format/errors.js";
import { type PathDiagnostic, subjectOf } from "../../schema/path-diagnostic.js";
import type { BuildPlan } from "../plan.js";

/** The assets of one type that one update of the project handed on. */
export interface EncodedType {
  /** The index of the type's entry table among the model's definitions. */
  readonly entry: number;
  /** Whether `blobs` has every asset of the type, and not only those that changed. */
  readonly isComplete: boolean;
  /** Each asset's blob, by key. The blob is undefined if the asset is gone or has errors. */
  readonly blobs: Map<string, Uint8Array | undefined>;
  /** Why each asset was evaluated, by key, for `--explain`. */
  readonly reasons: Map<string, string>;
  /** How deeply the tables of any of the blobs nest, at most. */
  depth: number;
}

const MAX_BUFFER_BYTES = 2 ** 20;

/** Returns the error for a value that the encoder refused. Any other cause is thrown again. */
export function encodingError(cause: unknown): PathDiagnostic {
  if (!(cause instanceof TypeMismatchError)) throw cause;
  const { path, expected } = cause;
  return { code: "wrong-type", path, message: `${subjectOf(path)} cannot be baked: it must be ${expected}` };
}

export class AssetEncoder implements AssetSink {
  readonly types: ReadonlyMap<string, EncodedType>;
  private readonly encoder: Encoder;
  private buffer = new Uint8Array(0);
  private used = 0;

  constructor(
    { model, encoder }: BuildPlan,
    isComplete: (type: string) => boolean,
    readonly progress?: AssetSink["progress"],
    readonly start?: AssetSink["start"],
  ) {
    this.encoder = encoder;
    this.types = new Map(
      model.types.map(({ name, entry }) => [
        name,
        { entry, isComplete: isComplete(name), blobs: new Map(), reasons: new Map(), depth: 0 },
      ]),
    );
  }

  put(type: string, key: string, value: unknown, reason: string): PathDiagnostic | undefined {
    const encoded = this.types.get(type);
    // The model lacks a type that the target leaves out, or whose schema has errors.
    if (!encoded) return undefined;
    try {
      encoded.blobs.set(
        key,
        value === undefined ? undefined : this.copy(this.encoder.encode(encoded.entry, key, value)),
      );
      encoded.reasons.set(key, reason);
      if (value !== undefined) encoded.depth = Math.max(encoded.depth, this.encoder.depth);
      return undefined;
    } catch (cause) {
      encoded.blobs.set(key, undefined);
      return encodingError(cause);
    }
  }

  /** Copies a blob into a large shared buffer, since a buffer for each blob would cost more than encoding it. */
  private copy(bytes: Uint8Array): Uint8Array {
    if (this.used + bytes.length > this.buffer.length) {
      this.buffer = new Uint8Array(Math.max(bytes.length, Math.min(MAX_BUFFER_BYTES, 4096 + 4 * this.buffer.length)));
      this.used = 0;
    }
    this.buffer.set(bytes, this.used);
    this.used += bytes.length;
    return this.buffer.subarray(this.used - bytes.length, this.used);
  }
}
