// Random schemas, each with a generator of values that it accepts, as the loader is to give them back.
import fc from "fast-check";
import { INTEGER_RANGES, shortestFloat, TYPED_ARRAYS } from "../../src/runtime/format/numbers.js";
import { boolean, integer, list, map, number, object, string } from "./schemas.js";

/** Set SEED and RUNS to explore further. */
export const seeded = (numRuns) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: Number(process.env.RUNS ?? numRuns),
});

export const AWKWARD_NAMES = [
  ..."type __type Type class default self int table namespace true null hp max_hp maxHp tags tags_length".split(" "),
  ..."<= != + - 1 1st _1 _ é 名前 key value entries other Verify NULL MIN T t content add_hp errno create".split(" "),
  ...[
    "",
    "a b",
    "a.b",
    "a/b",
    "*/",
    "__proto__",
    "constructor",
    "toString",
    "length",
    "new",
    "try",
    "typeof",
    "Value",
    "int8_t",
    "hp_is_null",
  ],
];

const name = fc.constantFrom(...AWKWARD_NAMES);
const text = fc.oneof(fc.string({ unit: "binary", maxLength: 8 }), fc.string({ maxLength: 120 }), name);
const double = fc
  .double({ noNaN: true, noDefaultInfinity: true })
  .filter((n) => Math.abs(n) < 2 ** 53 || Math.abs(n) >= 1e21);
const safe = fc.oneof(fc.integer(), fc.maxSafeInteger());
const members = (keys, value) => fc.array(fc.tuple(keys, value), { maxLength: 4 }).map(Object.fromEntries);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constant(null),
    fc.boolean(),
    double,
    text,
    fc.array(tie("json"), { maxLength: 3 }),
    members(name, tie("json")),
  ),
}));

const numbersOf = (format) => {
  if (format === "float")
    return fc.float({ noNaN: true, noDefaultInfinity: true, min: -1e6, max: 1e6 }).map(shortestFloat);
  const [min, max] = INTEGER_RANGES[format].map(BigInt);
  return fc.bigInt({ min, max }).map((value) => (format.endsWith("64") ? value : Number(value)));
};
const formats = fc.constantFrom(...Object.keys(TYPED_ARRAYS).filter((format) => format !== "number"));
const formatted = (format) => ({ type: format === "float" ? "number" : "integer", format });

const scalar = fc.oneof(
  fc.constant({ json: "string", schema: string, value: text }),
  fc.constant({ json: "boolean", schema: boolean, value: fc.boolean() }),
  fc.constant({ json: "number", schema: integer, value: safe }),
  fc.constant({ json: "number", schema: number, value: double }),
  formats.map((format) => ({ json: "number", schema: formatted(format), value: numbersOf(format) })),
  fc
    .uniqueArray(name, { minLength: 1, maxLength: 6 })
    .map((names) => ({ json: "string", schema: { enum: names }, value: fc.constantFrom(...names) })),
  formats.map((format) => ({
    json: "array",
    schema: list(formatted(format), { "x-packed": true }),
    value: fc.array(numbersOf(format), { maxLength: 5 }).map((items) => TYPED_ARRAYS[format].from(items)),
  })),
  fc.constant({ schema: {}, value: json }),
);

function objectOf(fields, more = {}, extras = fc.constant({})) {
  const properties = Object.fromEntries(fields.map(([field, type]) => [field, type.schema]));
  const required = fields.filter(([, , isRequired]) => isRequired).map(([field]) => field);
  const entries = fields.map(([field, type, isRequired]) => {
    const entry = type.value.map((value) => [[field, value]]);
    return isRequired ? entry : fc.oneof(entry, fc.constant([]));
  });
  const value = fc
    .tuple(extras, ...entries)
    .map(([others, ...own]) => Object.fromEntries([...own.flat(), ...Object.entries(others)]));
  return { json: "object", schema: object(properties, { required, ...more }), value };
}

const choiceOf = (keyword, types) => ({
  schema: { [keyword]: types.map(({ schema }) => schema) },
  value: fc.oneof(...types.map(({ value }) => value)),
});
const extraName = fc.string({ maxLength: 3 }).map((end) => `x:${end}`);
/** Which of two overlapping branches gives a value its width is not defined. */
const keepsItsKind = ({ schema }) => !/float|int64|x-packed/.test(JSON.stringify(schema));

export const { type: randomType } = fc.letrec((tie) => {
  const inner = tie("type");
  const fields = fc.uniqueArray(fc.tuple(name, inner, fc.boolean()), { selector: ([field]) => field, maxLength: 5 });
  const tagged = (tag, own) => objectOf([["kind", { schema: { const: tag }, value: fc.constant(tag) }, true], ...own]);
  return {
    type: fc.oneof(
      { maxDepth: 3, depthSize: "large" },
      scalar,
      scalar,
      fields.map((own) => objectOf(own)),
      fields.map((own) => objectOf(own, { additionalProperties: undefined }, members(extraName, json))),
      fc
        .tuple(fields, inner)
        .map(([own, rest]) => objectOf(own, { additionalProperties: rest.schema }, members(extraName, rest.value))),
      inner.map((rest) => ({ json: "object", schema: map(rest.schema), value: members(name, rest.value) })),
      inner.map((rest) => ({
        json: "object",
        schema: { type: "object", patternProperties: { "^x:": rest.schema } },
        value: fc.tuple(members(extraName, rest.value), members(name, json)).map(([a, b]) => ({ ...a, ...b })),
      })),
      fields.map((own) => {
        const parts = own.map((field) => objectOf([field], { additionalProperties: undefined }).schema);
        return { ...objectOf(own), schema: { allOf: [{ type: "object" }, ...parts], unevaluatedProperties: false } };
      }),
      inner.map((item) => ({
        json: "array",
        schema: list(item.schema),
        value: fc.array(item.value, { maxLength: 4 }),
      })),
      fc.tuple(fc.array(inner, { minLength: 1, maxLength: 3 }), inner).map(([items, rest]) => ({
        json: "array",
        schema: { type: "array", prefixItems: items.map(({ schema }) => schema), items: rest.schema },
        value: fc
          .tuple(fc.tuple(...items.map(({ value }) => value), rest.value, rest.value), fc.nat(5))
          .map(([all, length]) => all.slice(0, length)),
      })),
      inner.map((type) => choiceOf("anyOf", [type, { schema: { type: "null" }, value: fc.constant(null) }])),
      fc
        .uniqueArray(
          inner.filter((type) => type.json),
          { selector: (type) => type.json, minLength: 2, maxLength: 3 },
        )
        .map((types) => choiceOf("oneOf", types)),
      fc.array(inner.filter(keepsItsKind), { minLength: 2, maxLength: 3 }).map((types) => choiceOf("anyOf", types)),
      fc
        .uniqueArray(fc.tuple(fc.oneof(name, fc.nat(3)), fields), {
          selector: ([tag]) => tag,
          minLength: 2,
          maxLength: 3,
        })
        .map((variants) => ({
          json: "object",
          ...choiceOf(
            "oneOf",
            variants.map(([tag, own]) => tagged(tag, own)),
          ),
        })),
    ),
  };
});

/** A schema, and some values of it. */
export const randomAssets = randomType.chain(({ schema, value }) =>
  fc.array(value, { minLength: 1, maxLength: 5 }).map((values) => ({ schema, values })),
);

/** With floats in packed lists as the decimals that a designer would type. */
export function asWritten(value) {
  if (value instanceof Float32Array) return Array.from(value, shortestFloat);
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map(asWritten);
  return Object.fromEntries(Object.entries(value).map(([field, member]) => [field, asWritten(member)]));
}
