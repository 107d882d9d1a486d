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

function smallIntegerCodec(type: IntegerType): Codec {
  const [min, max] = INTEGER_RANGES[type];
  const size = BYTE_WIDTHS[type];
  return inPlace(size, (view, at, value) => {
    if (!Number.isInteger(value) || (value as number) < min || (value as number) > max) {
      throw new TypeMismatchError(`a number that fits ${type}`);
    }
    // The signed setters keep the low bits, so they serve the unsigned types too.
    if (size === 4) view.setInt32(at, value as number, true);
    else if (size === 2) view.setInt16(at, value as number, true);
    else view.setInt8(at, value as number);
  });
}

function bigIntegerCodec(type: "int64" | "uint64"): Codec {
  return inPlace(8, (view, at, value) => {
    if (!holdsNumber(type, value)) throw new TypeMismatchError(`a number that fits ${type}`);
    view.setBigUint64(at, BigInt(value as number | bigint), true);
  });
}

export const SCALAR_CODECS: Readonly<Record<NumberType | "boolean" | "string", Codec>> = {
  int8: smallIntegerCodec("int8"),
  uint8: smallIntegerCodec("uint8"),
  int16: smallIntegerCodec("int16"),
  uint16: smallIntegerCodec("uint16"),
  int32: smallIntegerCodec("int32"),
  uint32: smallIntegerCodec("uint32"),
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
