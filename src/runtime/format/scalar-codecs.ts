// These codecs check and write each kind of scalar. No number is wrapped or clamped: a value that does not fit throws a
// `TypeMismatchError`.
import { TypeMismatchError } from "./errors.js";
import type { EnumDefinition, IntegerType, NumberType } from "./model.js";
import { BYTE_WIDTHS, holdsNumber, INTEGER_RANGES } from "./numbers.js";
import type { Append, Codec, Put } from "./writer.js";

/** Makes the codec of a type that is stored directly in its table or vector. */
export function inPlace(size: number, put: Put): Codec {
  return { size, put, append: undefined };
}

/** Makes the codec of a string, a vector or a table, which is stored apart and reached through an offset. */
export function behindOffset(append: Append): Codec {
  return { size: 4, put: undefined, append };
}

function smallIntegerCodec(type: IntegerType, store: (view: DataView, at: number, value: number) => void): Codec {
  const [min, max] = INTEGER_RANGES[type];
  return inPlace(BYTE_WIDTHS[type], (view, at, value) => {
    if (!Number.isInteger(value) || (value as number) < min || (value as number) > max) {
      throw new TypeMismatchError(`a number that fits ${type}`);
    }
    store(view, at, value as number);
  });
}

function bigIntegerCodec(type: "int64" | "uint64"): Codec {
  return inPlace(8, (view, at, value) => {
    if (!holdsNumber(type, value)) throw new TypeMismatchError(`a number that fits ${type}`);
    view.setBigUint64(at, BigInt(value as number | bigint), true);
  });
}

export const SCALAR_CODECS: Readonly<Record<NumberType | "boolean" | "string", Codec>> = {
  int8: smallIntegerCodec("int8", (view, at, value) => view.setInt8(at, value)),
  uint8: smallIntegerCodec("uint8", (view, at, value) => view.setUint8(at, value)),
  int16: smallIntegerCodec("int16", (view, at, value) => view.setInt16(at, value, true)),
  uint16: smallIntegerCodec("uint16", (view, at, value) => view.setUint16(at, value, true)),
  int32: smallIntegerCodec("int32", (view, at, value) => view.setInt32(at, value, true)),
  uint32: smallIntegerCodec("uint32", (view, at, value) => view.setUint32(at, value, true)),
  float: inPlace(4, (view, at, value) => {
    if (!holdsNumber("float", value)) throw new TypeMismatchError("a number that fits float");
    view.setFloat32(at, value as number, true);
  }),
  int64: bigIntegerCodec("int64"),
  uint64: bigIntegerCodec("uint64"),
  integer: inPlace(8, (view, at, value) => {
    if (!Number.isSafeInteger(value)) throw new TypeMismatchError("a whole number within 2^53 - 1");
    view.setInt32(at, (value as number) | 0, true);
    view.setInt32(at + 4, Math.floor((value as number) / 2 ** 32), true);
  }),
  number: inPlace(8, (view, at, value) => {
    if (!Number.isFinite(value)) throw new TypeMismatchError("a finite number");
    view.setFloat64(at, value as number, true);
  }),
  boolean: inPlace(1, (view, at, value) => {
    if (typeof value !== "boolean") throw new TypeMismatchError("true or false");
    view.setUint8(at, value ? 1 : 0);
  }),
  string: behindOffset((writer, value) => {
    if (typeof value !== "string") throw new TypeMismatchError("text");
    return writer.string(value);
  }),
};

export function enumCodec(definition: EnumDefinition): Codec {
  const numbers = new Map<unknown, number>(definition.members.map(({ name, number }) => [name, number]));
  return inPlace(2, (view, at, value) => {
    const number = numbers.get(value);
    if (number === undefined) throw new TypeMismatchError(`a member of ${definition.name}`);
    view.setUint16(at, number, true);
  });
}
