// The cases of bench/growth.js in which the content has many errors of one kind. Where an error has a hint, the names
// that it is chosen from grow with the errors.
import { errors, integer, lines, many, object, oneFile, oneType, SCRIPTS, string, UNIT } from "./projects.js";

const units = (recordAt) => (n) => oneFile(UNIT, n, (i) => recordAt(i, n));
const script = (textAt) => (n) => ({ "bake.json": SCRIPTS, "s/a.zephyr": textAt(n) });
const fields = (n) => many(n, (i) => [`field_${i}`, integer]);

/** Returns a case in which `bake check` must find one error, however large the content. */
const oneError = (size, filesAt, showsAt) => ({
  size,
  at: (n) => ({ files: filesAt(n), command: ["check"], status: 1, shows: [showsAt(n), "\n1 error"] }),
});

export const ERRORS = {
  "unknown references": errors(
    1000,
    units((i) => ({ rival: `uint_${i}` })),
    'did you mean "unit_1"?',
  ),
  "unknown references, far from any key": errors(
    1000,
    units((i) => ({ rival: `unit_${i}_elder` })),
    "no T is called",
  ),
  "unknown parents": errors(
    1000,
    units((i) => ({ $extends: `uint_${i}` })),
    'did you mean "unit_1"?',
  ),
  "missing files": errors(
    500,
    (n) => ({
      ...oneFile(UNIT, n, (i) => ({ icon: `picture_${i}.png` })),
      ...many(n, (i) => [`art/picture_${i}.webp`, "x"]),
    }),
    'did you mean "picture_1.webp"?',
  ),
  "a deleted parent": oneError(
    1000,
    units(() => ({ $extends: "gone" })),
    (n) => `${n - 1} other places`,
  ),
  "a deleted asset": oneError(
    1000,
    units(() => ({ rival: "gone" })),
    (n) => `${n - 1} other places`,
  ),
  "a deleted file": oneError(
    1000,
    units(() => ({ icon: "gone.png" })),
    (n) => `${n - 1} other places`,
  ),
  "a deleted root of a chain": oneError(
    1000,
    units((i) => ({ $extends: `unit_${i + 1}` })),
    () => "[unknown-parent]",
  ),
  "a cycle of parents": oneError(
    1000,
    units((i, n) => ({ $extends: `unit_${(i + 1) % n}` })),
    () => "in a cycle",
  ),
  "an inherited bad value": oneError(
    1000,
    units((i) => (i === 0 ? { hp: -1 } : { $extends: "unit_0" })),
    () => "[out-of-range]",
  ),
  "references into a broken file": oneError(
    1000,
    (n) => ({
      ...oneFile(UNIT, n, (i) => ({ rival: `hidden_${i}` })),
      "t/broken.json": `{]${lines(n, (i) => `"hidden_${i}": {},`)}`,
    }),
    () => "[syntax]",
  ),
  "unknown fields": errors(
    500,
    (n) => oneType(object(fields(n)), { "t/a.ini": lines(n, (i) => `feild_${i} = 1`) }),
    'did you mean "field_1"?',
  ),
  "undeclared fields": {
    size: 500,
    at: (n) => ({
      files: oneType({ properties: fields(n) }, { "t/a.ini": lines(n, (i) => `feild_${i} = 1`) }),
      command: ["check"],
      shows: ['did you mean "field_1"?', `${n} warnings`],
    }),
  },
  "missing fields": errors(1000, (n) => oneFile({ ...UNIT, required: ["hp"] }, n, () => ({})), "[missing-field]"),
  "wrong types": errors(
    1000,
    units(() => ({ hp: "much" })),
    "[wrong-type]",
  ),
  "values out of range": errors(
    1000,
    units(() => ({ hp: -1 })),
    "[out-of-range]",
  ),
  "bad items of one list": errors(
    1000,
    (n) =>
      oneType(object({ drops: { type: "array", items: integer } }), { "t/a.json": { drops: Array(n).fill("much") } }),
    "[wrong-type]",
  ),
  "bad operators": errors(
    1000,
    (n) => oneType(UNIT, { "t/a.ini": lines(n, (i) => `[unit_${i}]\nhp *= 2`) }, { records: "/*" }),
    "[bad-operator]",
  ),
  "duplicate keys": errors(
    1000,
    (n) => oneType(UNIT, { "t/a.json": Array(n + 1).fill({ name: "same" }) }, { records: "/*", key: "name" }),
    "[duplicate-key]",
  ),
  "syntax errors": errors(
    500,
    (n) =>
      oneType(
        UNIT,
        many(n, (i) => [`t/unit_${i}.json`, '{"hp": ]']),
      ),
    "[syntax]",
  ),
  "too many fields": oneError(
    9000,
    (n) => oneType(object(fields(n)), { "t/a.json": {} }),
    () => "needs more than 8000 slots",
  ),
  "unknown variables in a script": errors(
    500,
    script((n) => `${lines(n, (i) => `Number speed${i}`)}${lines(n, (i) => `Function F${i}() { Print(sped${i}) }`)}`),
    'did you mean "speed1"?',
  ),
  "unknown functions in a script": errors(
    500,
    script((n) => lines(n, (i) => `Function Attack${i}() { Atack${i}() }`)),
    'did you mean "Attack1"?',
  ),
  "unknown names of other scripts": errors(
    300,
    (n) => ({
      "bake.json": SCRIPTS,
      ...many(n, (i) => [`s/s${i}.zephyr`, `Number speed${i}\nFunction F(Entity other) { Print(other.sped${i}) }`]),
    }),
    'did you mean "speed1"?',
  ),
  "unknown variables set by content": errors(
    500,
    (n) => ({
      ...oneFile(
        object({ script: string, set: { type: "object", "x-variables-of": "script" } }),
        n,
        (i) => ({ script: "a", set: { [`sped${i}`]: 1 } }),
        SCRIPTS,
      ),
      "s/a.zephyr": lines(n, (i) => `Number speed${i}`),
    }),
    'did you mean "speed1"?',
  ),
};
