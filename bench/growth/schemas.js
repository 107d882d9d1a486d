// The cases of bench/growth.js in which a schema grows with its uses: enums and unions with a member for each record.
import { errors, integer, lines, many, object, oneFile, oneType, SCRIPTS, string, times } from "./projects.js";

const members = (n) => times(n, (i) => `member_${i}`);
const labelled = (n) => members(n).map((name) => ({ const: name, title: `The ${name}` }));
const variants = (n) =>
  times(n, (i) => object({ kind: { const: `member_${i}` }, [`power${i}`]: integer }, { required: ["kind"] }));

const inJson = (kind, n, prefix = "member") => oneFile(object({ kind }), n, (i) => ({ kind: `${prefix}_${i}` }));
const inIni = (kind, n) =>
  oneType(object({ kind }), { "t/a.ini": lines(n, (i) => `[unit_${i}]\nkind = MEMBER_${i}`) }, { records: "/*" });
const inXml = (kind, n) =>
  oneType(
    object({ id: string, kind }),
    { "t/a.xml": `<units>${lines(n, (i) => `<unit id="unit_${i}" kind="member_${i}"/>`)}</units>` },
    { records: "/unit", key: "id" },
  );
const inUnion = (n, effectAt) =>
  oneFile(object({ effect: { oneOf: variants(n) } }), n, (i) => ({ effect: effectAt(i) }));

/** The project has `n` assets: one record, and scripts that each compare its field with a member. */
const inScripts = (kind, n) => ({
  ...oneType(object({ kind }), { "t/a.json": {} }, {}, SCRIPTS),
  ...many(n - 1, (i) => [`s/s${i}.zephyr`, `Function F${i}(T unit) { Print(unit.kind == "member_${i}") }`]),
});

const builds = (size, filesAt) => ({
  size,
  at: (n) => ({ files: filesAt(n), command: ["build"], shows: `baked ${n} assets` }),
});
const HINT = 'did you mean "member_1"?';

export const SCHEMAS = {
  "an enum and its uses": builds(2000, (n) => inJson({ enum: members(n) }, n)),
  "an enum in INI, in another case": builds(1000, (n) => inIni({ enum: members(n) }, n)),
  "an enum with a renamed member": builds(1000, (n) =>
    inJson({ enum: members(n), "x-was-members": { old: "member_0" } }, n),
  ),
  "a oneOf of constants": builds(1000, (n) => inJson({ oneOf: labelled(n) }, n)),
  "an anyOf of constants in INI": builds(1000, (n) => inIni({ anyOf: labelled(n) }, n)),
  "a oneOf of constants in XML": builds(1000, (n) => inXml({ oneOf: labelled(n) }, n)),
  "an enum that scripts read": builds(1000, (n) => inScripts({ enum: members(n) }, n)),
  "a oneOf of constants that scripts read": builds(500, (n) => inScripts({ oneOf: labelled(n) }, n)),
  "a tagged union": builds(200, (n) => inUnion(n, (i) => ({ kind: `member_${i}`, [`power${i}`]: i }))),
  "unknown members of an enum": errors(1000, (n) => inJson({ enum: members(n) }, n, "membre"), HINT),
  "unknown members of an enum or null": errors(
    1000,
    (n) => inJson({ anyOf: [{ enum: members(n) }, { type: "null" }] }, n, "membre"),
    HINT,
  ),
  "unknown constants of a oneOf": errors(500, (n) => inJson({ oneOf: labelled(n) }, n, "membre"), HINT),
  "unknown tags of a union": errors(200, (n) => inUnion(n, (i) => ({ kind: `membre_${i}` })), HINT),
  "missing tags of a union": errors(100, (n) => inUnion(n, (i) => ({ [`power${i}`]: i })), "[missing-field]"),
  "bad fields in a union": errors(
    200,
    (n) => inUnion(n, (i) => ({ kind: `member_${i}`, [`power${i}`]: "much" })),
    "[wrong-type]",
  ),
};
