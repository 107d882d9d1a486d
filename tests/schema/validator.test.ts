// The validator's closures against ajv, on random schemas and values.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Schemas } from "../../src/schema/schemas.js";
import { firstBrokenRule } from "../../src/schema/validate/rules.js";
import { Validator } from "../../src/schema/validate/validator.js";

const load = (schema) => {
  const read = () => Buffer.from(JSON.stringify(schema));
  return new Schemas(".", [{ address: "s.json", range: () => "" }], read, (each) => expect.unreachable(each.message))
    .loaded[0];
};

const name = fc.constantFrom("a", "b", "ab", "constructor");
const SCALARS = [null, true, false, 0, 1, 2, -1, 1.5, 300, "", "a", "ab", "😀", "😀😀b", "2020-01-02", "1.2.3.4"];
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...SCALARS),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(name, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

const type = fc.constantFrom("null", "boolean", "integer", "number", "string", "array", "object");
const each = (keywords, arbitrary) => keywords.split(" ").map((keyword) => fc.record({ [keyword]: arbitrary }));
const merged = (parts, maxLength) =>
  fc.array(fc.oneof(...parts), { minLength: 1, maxLength }).map((list) => Object.assign({}, ...list));
const RULES = [
  ...each("type type type", type),
  ...each("type", fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
  ...each("enum", fc.array(value, { maxLength: 4 })),
  ...each("const", value),
  ...each("minimum maximum exclusiveMinimum exclusiveMaximum", fc.nat(2)),
  ...each("minLength maxLength minItems maxItems minProperties maxProperties", fc.nat(2)),
  ...each("multipleOf", fc.constantFrom(0.5, 2)),
  ...each("pattern", fc.constantFrom("^a", "^.$")),
  ...each("format", fc.constantFrom("date", "ipv4", "uri", "uint8", "float", "unheard-of")),
  ...each("uniqueItems", fc.boolean()),
];
const names = fc.uniqueArray(name, { maxLength: 2 });
const schemaOf = (depth) => {
  const presence = [...each("required", names), ...each("dependentRequired", fc.dictionary(name, names))];
  if (depth === 0) return fc.oneof({ arbitrary: merged([...RULES, ...presence], 2), weight: 6 }, fc.boolean());
  const inner = fc.oneof(schemaOf(0), schemaOf(depth - 1));
  const part = fc.oneof({ arbitrary: inner, weight: 8 }, fc.constant({ $ref: "#" }));
  const applicators = [
    ...each("allOf anyOf oneOf", fc.array(inner, { minLength: 1, maxLength: 3 })),
    ...each("not propertyNames", inner),
    ...each("items additionalProperties", part),
    ...each("properties", fc.dictionary(name, part)),
    ...each("dependentSchemas", fc.dictionary(name, inner, { maxKeys: 2 })),
    ...each("patternProperties", fc.dictionary(fc.constantFrom("^a", "b$"), part)),
    ...each("prefixItems", fc.array(part, { minLength: 1, maxLength: 2 })),
    // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
    fc.record({ if: inner, then: inner, else: inner }, { requiredKeys: ["if"] }),
  ];
  return merged([...applicators, ...presence, fc.oneof(...RULES)], 3);
};

/** Has both judges look at every value, and checks that the values were a fair mix. */
function compare(schemas, judge) {
  const values = [...SCALARS, ...fc.sample(value, { seed: 1, numRuns: 60 })];
  const verdicts = fc.sample(schemas, { seed: 2, numRuns: 200 }).flatMap((schema) => {
    const { root } = load(schema);
    const validator = new Validator([root]);
    const [ours, ajvs] = [0, 1].map((side) => values.map((each) => judge[side](validator, root, each)));
    const at = ours.findIndex((verdict, i) => verdict !== ajvs[i]);
    expect(ours[at], JSON.stringify([schema, values[at]])).toBe(ajvs[at]);
    return ours;
  });
  const share = verdicts.filter(Boolean).length / verdicts.length;
  expect(Math.min(share, 1 - share)).toBeGreaterThan(0.15);
}

const VERDICTS = [
  (validator, root, each) => validator.accepts(root, each),
  (validator, root, each) => validator.compiled.accepts(root, each),
];

test("accepts what ajv accepts", () => compare(schemaOf(2), VERDICTS));

test("counts the items of `contains` as ajv does", () => {
  const limits = { minContains: fc.nat(2), maxContains: fc.nat(2) };
  const type = fc.constant("array");
  compare(fc.record({ type, contains: schemaOf(0), ...limits }, { requiredKeys: ["contains"] }), VERDICTS);
});

test("names the same first broken rule as ajv", () => {
  compare(merged(RULES, 6), [
    (_, root, each) => firstBrokenRule(root, each),
    (validator, root, each) => validator.compiled.firstError(root, each)?.keyword,
  ]);
});

test("starts ajv only for a value that reaches `unevaluatedProperties`", () => {
  const { root } = load({
    $defs: { open: { type: "object" } },
    anyOf: [{ $ref: "#/$defs/open" }, { unevaluatedProperties: false }],
  });
  const validator = new Validator([root]);
  expect([validator.accepts(root.anyOf[0], { a: 1 }), validator.ajv]).toEqual([true, undefined]);
  expect([validator.accepts(root.anyOf[1], { a: 1 }), !!validator.ajv]).toEqual([false, true]);
});

test("checks a tuple of thousands of items", () => {
  const schema = load({ type: "array", prefixItems: Array(5000).fill({ type: "integer" }) });
  const pathsOf = (last) => schema.check([...Array(4999).fill(1), last], false).pathDiagnostics.map(({ path }) => path);
  expect([pathsOf(1), pathsOf("x")]).toEqual([[], [[4999]]]);
});

// ajv accepts both of these values.
test.each([
  [{ type: "array", items: { type: "array", items: { type: "integer" }, contains: { const: 1 } } }, [[1], []]],
  [{ type: "object", required: [""] }, {}],
])("%j refuses %j", (schema, value) => {
  expect(load(schema).check(value, false).pathDiagnostics).toHaveLength(1);
});

test("values that share their members are judged as each is alone", () => {
  const picks = fc.array(fc.dictionary(name, fc.nat(2), { noNullPrototype: true }), { minLength: 8 });
  const fields = fc.record({ a: schemaOf(1), b: schemaOf(1) });
  const property = fc.property(fields, fc.tuple(value, value, value), picks, (properties, shared, assets) => {
    const { root } = load({ properties });
    const [inheriting, alone] = [new Validator([root]), new Validator([root])];
    for (const asset of assets) {
      const merged = Object.fromEntries(Object.entries(asset).map(([field, index]) => [field, shared[index]]));
      expect(inheriting.acceptsInherited(root, merged)).toBe(alone.accepts(root, merged));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("an object that is not inherited is tested again, since it may have been changed", () => {
  const schema = load({ properties: { a: { maxItems: 1 } } });
  const asset = { a: [1] };
  expect(schema.check(asset, false, true).pathDiagnostics).toEqual([]);
  asset.a.push(2);
  expect(schema.check(asset, false).pathDiagnostics).toMatchObject([{ path: ["a"] }]);
});
