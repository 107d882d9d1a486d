// These tests compare our encoder with the Builder of the flatbuffers package, whose ByteBuffer reads both outputs.
import fc from "fast-check";
import { Builder, ByteBuffer } from "flatbuffers";
import { expect, test } from "vitest";
import { Encoder } from "../../../src/runtime/format/encoder.js";
import { seeded } from "../../support/random-types.js";

const whole = (min, max) => fc.integer({ min, max });
const SCALARS = {
  boolean: { size: 1, value: fc.boolean(), add: "addInt8", read: "readInt8", raw: Number },
  int8: { size: 1, value: whole(-128, 127), add: "addInt8", read: "readInt8" },
  uint8: { size: 1, value: whole(0, 255), add: "addInt8", read: "readUint8" },
  int16: { size: 2, value: whole(-32768, 32767), add: "addInt16", read: "readInt16" },
  uint16: { size: 2, value: whole(0, 65535), add: "addInt16", read: "readUint16" },
  int32: { size: 4, value: fc.integer(), add: "addInt32", read: "readInt32" },
  uint32: { size: 4, value: whole(0, 2 ** 32 - 1), add: "addInt32", read: "readUint32" },
  integer: { size: 8, value: fc.maxSafeInteger(), add: "addInt64", read: "readInt64", raw: BigInt },
  int64: { size: 8, value: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), add: "addInt64", read: "readInt64" },
  uint64: { size: 8, value: fc.bigInt(0n, 2n ** 64n - 1n), add: "addInt64", read: "readUint64" },
  float: { size: 4, value: fc.float({ noNaN: true, noDefaultInfinity: true }), add: "addFloat32", read: "readFloat32" },
  number: {
    size: 8,
    value: fc.double({ noNaN: true, noDefaultInfinity: true }),
    add: "addFloat64",
    read: "readFloat64",
  },
};

/** A type is a built-in's name, or a list of fields. Slot numbers have gaps, as removed fields leave them. */
const { table } = fc.letrec((tie) => ({
  type: fc.oneof({ maxDepth: 3 }, fc.constantFrom("string", ...Object.keys(SCALARS)), tie("table")),
  table: fc.uniqueArray(fc.record({ slot: fc.nat(20), type: tie("type"), isList: fc.boolean() }), {
    selector: ({ slot }) => slot,
    maxLength: 8,
  }),
}));

function valuesOf(type) {
  if (typeof type === "string")
    return SCALARS[type]?.value ?? fc.string({ unit: "binary", maxLength: 150, size: "max" });
  const fields = type.map((f) => [
    `f${f.slot}`,
    f.isList ? fc.array(valuesOf(f.type), { maxLength: 4 }) : valuesOf(f.type),
  ]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: [] });
}

function modelOf(root) {
  const definitions = [];
  const define = (type) => {
    if (typeof type === "string") return type;
    const fields = type.map((f) => ({
      name: `f${f.slot}`,
      slot: f.slot,
      type: define(f.type),
      list: f.isList ? "plain" : undefined,
    }));
    return definitions.push({ kind: "object", name: "Table", fields }) - 1;
  };
  const value = { slot: 1, type: define(root) };
  return { types: [], definitions: [...definitions, { kind: "entry", name: "Entry", value }] };
}

/** Writes what lies behind an offset, and gives the function that adds the value or the offset. */
function prepare(builder, { type, isList }, value) {
  const scalar = typeof type === "string" && SCALARS[type];
  if (scalar && !isList) return () => builder[scalar.add](scalar.raw ? scalar.raw(value) : value);
  let offset = 0;
  if (isList) {
    const adds = value.map((item) => prepare(builder, { type }, item));
    builder.startVector(scalar?.size ?? 4, value.length, scalar?.size ?? 4);
    for (const add of adds.reverse()) add();
    offset = builder.endVector();
  } else if (type === "string") {
    offset = builder.createString(value);
  } else {
    const present = type.filter(({ slot }) => `f${slot}` in value);
    const adds = present.map((field) => prepare(builder, field, value[`f${field.slot}`]));
    builder.startObject(21);
    for (const [i, { slot }] of present.entries()) {
      adds[i]();
      builder.slot(slot);
    }
    offset = builder.endObject();
  }
  return Object.assign(() => builder.addOffset(offset), { offset });
}

function readBack(buffer, { type, isList }, at) {
  const scalar = typeof type === "string" ? SCALARS[type] : undefined;
  if (at % (isList ? 4 : (scalar?.size ?? 4)) !== 0) throw new Error(`${at} is misaligned`);
  if (isList) {
    const itemAt = (i) => buffer.__vector(at) + i * (scalar?.size ?? 4);
    return Array.from({ length: buffer.__vector_len(at) }, (_, i) => readBack(buffer, { type }, itemAt(i)));
  }
  if (scalar) return buffer[scalar.read](at);
  if (type === "string")
    return Array.from(buffer.bytes().subarray(buffer.__vector(at), buffer.__vector(at) + buffer.__vector_len(at) + 1));
  const start = buffer.__indirect(at);
  return type.map((field) => {
    const offset = buffer.__offset(start, 4 + 2 * field.slot);
    return offset === 0 ? "absent" : readBack(buffer, field, start + offset);
  });
}

test("writes what the Builder writes, aligned, whatever it wrote before", () => {
  const cases = table.chain((type) =>
    fc.array(valuesOf(type), { minLength: 1, maxLength: 3 }).map((values) => ({ type, values })),
  );
  const property = fc.property(cases, ({ type, values }) => {
    const model = modelOf(type);
    const encoder = new Encoder(model);
    const entry = {
      type: [
        { slot: 0, type: "string" },
        { slot: 1, type },
      ],
    };
    for (const value of values) {
      const builder = new Builder();
      builder.finish(prepare(builder, entry, { f0: "key", f1: value }).offset);
      const ours = encoder.encode(model.definitions.length - 1, "key", value).slice();
      expect(readBack(new ByteBuffer(ours), entry, 0)).toEqual(
        readBack(new ByteBuffer(builder.asUint8Array()), entry, 0),
      );
      expect(ours).toEqual(new Encoder(model).encode(model.definitions.length - 1, "key", value));
    }
  });
  fc.assert(property, seeded(100));
});

test.each([
  ["uint8", 256],
  ["int8", -129],
  ["int32", 1.5],
  ["integer", 2 ** 53],
  ["int64", 2n ** 63n],
  ["float", 1e39],
  ["number", Number.NaN],
  ["boolean", 1],
  ["string", "\ud800"],
])("%s refuses %s, and says where it is", (type, value) => {
  const model = modelOf([{ slot: 0, type, isList: true }]);
  expect(() => new Encoder(model).encode(1, "key", { f0: [value] })).toThrow(/^f0\[0\]: expected/);
});
