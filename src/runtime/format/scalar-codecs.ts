// How each scalar is checked and written. Nothing wraps or clamps: what does not fit is a `Misfit`.
import { Misfit } from "./errors.js";
import type { EnumDefinition, IntegerType, NumberType } from "./model.js";
import { BYTE_WIDTHS, holdsNumber, INTEGER_RANGES } from "./numbers.js";
import type { Append, Codec, Put } from "./writer.js";

export function inPlace(size: number, put: Put): Codec {
  return { size, put, append: undefined };
}

export function behindOffset(append: Append): Codec {
  return { size: 4, put: undefined, append };
}

function narrow(type: IntegerType, store: (view: DataView, at: number, value: number) => void): Codec {
  const [least, most] = INTEGER_RANGES[type];
  return inPlace(BYTE_WIDTHS[type], (view, at, value) => {
    if (!Number.isInteger(value) || (value as number) < least || (value as number) > most) {
      throw new Misfit(`a number that fits ${type}`);
    }
    store(view, at, value as number);
  });
}

function wide(type: "int64" | "uint64"): Codec {
  return inPlace(8, (view, at, value) => {
    if (!holdsNumber(type, value)) throw new Misfit(`a number that fits ${type}`);
    view.setBigUint64(at, BigInt(value as number | bigint), true);
  });
}

export const SCALAR_CODECS: Readonly<Record<NumberType | "boolean" | "string", Codec>> = {
  int8: narrow("int8", (view, at, value) => view.setInt8(at, value)),
  uint8: narrow("uint8", (view, at, value) => view.setUint8(at, value)),
  int16: narrow("int16", (view, at, value) => view.setInt16(at, value, true)),
  uint16: narrow("uint16", (view, at, value) => view.setUint16(at, value, true)),
  int32: narrow("int32", (view, at, value) => view.setInt32(at, value, true)),
  uint32: narrow("uint32", (view, at, value) => view.setUint32(at, value, true)),
  float: inPlace(4, (view, at, value) => {
    if (!holdsNumber("float", value)) throw new Misfit("a number that fits float");
    view.setFloat32(at, value as number, true);
  }),
  int64: wide("int64"),
  uint64: wide("uint64"),
  integer: inPlace(8, (view, at, value) => {
    if (!Number.isSafeInteger(value)) throw new Misfit("a whole number within 2^53 - 1");
    view.setInt32(at, (value as number) | 0, true);
    view.setInt32(at + 4, Math.floor((value as number) / 2 ** 32), true);
  }),
  number: inPlace(8, (view, at, value) => {
    if (!Number.isFinite(value)) throw new Misfit("a finite number");
    view.setFloat64(at, value as number, true);
  }),
  boolean: inPlace(1, (view, at, value) => {
    if (typeof value !== "boolean") throw new Misfit("true or false");
    view.setUint8(at, value ? 1 : 0);
  }),
  string: behindOffset((writer, value) => {
    if (typeof value !== "string") throw new Misfit("text");
    return writer.string(value);
  }),
};

export function enumCodec(definition: EnumDefinition): Codec {
  const numbers = new Map<unknown, number>(definition.members.map(({ name, number }) => [name, number]));
  return inPlace(2, (view, at, value) => {
    const number = numbers.get(value);
    if (number === undefined) throw new Misfit(`a member of ${definition.name}`);
    view.setUint16(at, number, true);
  });
}
