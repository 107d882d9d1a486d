// What inference says of its doubts, and which fields it takes for references.
import { expect, test } from "vitest";
import { summaryOf } from "../../src/cli/infer-summary.js";
import { inferred } from "../support/infer.js";
import { oneType, TestProject } from "../support/project.js";
import { string } from "../support/schemas.js";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const units = (odd, usual = "speed=5") =>
  oneType({}, { "u.ini": `[odd]\n${odd}\n${times(40, (i) => `[u${i}]\n${usual}\n`).join("")}` }, { records: "/*" });
const placesOf = ({ doubts }) =>
  doubts.map(({ kind, field, positions }) =>
    [kind, field, ...positions.map(({ line, column }) => `${line}:${column}`)].join(" "),
  );

test.each([
  ["speed=30,BOOST,1.5", "speed=5", ["outlier T.speed 2:7"]],
  ["speed=fast", "speed=5", ["outlier T.speed 2:7"]],
  ["speed=1\nspeed=2", "speed=5", ["outlier T.speed 3:1"]],
  ["speed=maybe", "speed=yes", ["outlier T.speed 2:7"]],
  ["speed=a,b", "speed=a", ["outlier T.speed 2:7"]],
  ["speed=1.5", "speed=5", []],
  ["speed=5", "speed=fast", []],
  ["speed=a", "speed=a,b", []],
])("%j among 40 of %j raises %j", async (odd, usual, places) => {
  expect(placesOf(await inferred(units(odd, usual)))).toEqual(places);
});

test("an element that is always empty is a doubt, and so is an order that is not kept", async () => {
  const tidy = times(30, (i) => `<u id="u${i}"><a n="1"/><a n="2"/><b n="3"/></u>`).join("");
  const text = `<all>\n<u id="x"><a n="1"/><b n="2"/><a n="3"/></u>\n<u id="y"><boss/></u>${tidy}</all>`;
  const result = await inferred(oneType({}, { "a.xml": text }, { records: "/u", key: "id" }));
  expect(placesOf(result)).toEqual(["dropped T 2:32", "empty T.boss 3:11"]);
  expect(result.schema.properties.boss.$comment).toContain("Always empty");
});

test("the command ends with its doubts, after a few of the sources' faults", () => {
  const { stdout, stderr } = units("speed=fast", "speed=5\n$extends=nobody").bake("infer", "--force");
  expect(stderr.match(/unknown-parent/g)).toHaveLength(1);
  expect(stdout.split("\n").slice(1)).toEqual([
    "The sources have 40 faults of their own (40 unknown-parent). `bake build` shows them.",
    "",
    "A few values change a field's type:",
    '  t/u.ini:2:7: T.speed: "fast" stands out: 40 of 41 values are numbers.',
    '1 doubt to look over. Each is a "$comment" in its schema.',
    "",
  ]);
});

test("the summary fits a screen, has every kind, and leaves no outlier unprinted", () => {
  const doubts = ["outlier", "dropped", "reading", "empty", "reference"].flatMap((kind) =>
    times(50, (line) => ({ kind, field: "T.x", message: kind, positions: [{ file: "a", line, column: 1 }] })),
  );
  const { summary, overflow } = summaryOf(doubts);
  expect(summary.length).toBeLessThan(24);
  expect(summary.at(-2)).toContain("reference");
  expect([...summary, ...overflow].filter((line) => line.endsWith("outlier"))).toHaveLength(50);
});

/** Infers a field with these values, beside a type of creatures that has its own schema. */
async function fieldNaming(values, options = {}, name = "foe") {
  const creatures = ["orc", "elf", "imp", "yeti", ...times(100, (i) => `c${i}`)];
  const project = new TestProject({
    "bake.json": {
      types: {
        T: { schema: "t.json", sources: [{ files: "t.ini", records: "/*" }] },
        Creature: { schema: "creature.json", sources: [{ files: "c.ini", records: "/*" }], ...options },
      },
    },
    "creature.json": { type: "object" },
    "c.ini": creatures.map((key) => `[${key}]\n`).join(""),
    "t.ini": values.map((value, i) => `[t${i}]\n${name}=${value}\n`).join(""),
  });
  return (await inferred(project, 1)).schema.properties[name];
}

const reference = { ...string, "x-ref": "Creature" };
const hint = (words) => ({ ...string, $comment: expect.stringContaining(words) });

test.each([
  [["orc", "elf"], "foe", reference],
  [["orc"], "foe", string],
  [["core:orc", "elf"], "foe", { ...reference, "x-ref-prefix": "core:" }],
  [["core:orc", "core:Elf"], "foe", hint('"x-ref-prefix": "core:"')],
  [["icons/orc", "icons/elf"], "foe", string],
  [["orc"], "creature", reference],
  [["orc", "Elf"], "foe", hint('"ignoreCase" for "Elf"')],
  [["orc", "elf", "imp", "ent"], "foe", hint('"externalKeys" for "ent"')],
  [["orc", "elf", "imp", "ent"], "foe2", string],
])("the values %j of %s are %j", async (values, name, schema) => {
  expect(await fieldNaming(values, {}, name)).toEqual(schema);
});

test.each([
  [["orc", "Elf"], { ignoreCase: true }, reference],
  [["orc", "elf", "dlc_ent"], { externalKeys: ["dlc_*"] }, reference],
  [["orc", "red", "green"], { externalKeys: ["*"] }, string],
])("the values %j, under the options %j, are %j", async (values, options, schema) => {
  expect(await fieldNaming(values, options)).toEqual(schema);
});

test.each([
  [["b"], ["c"], ["merge T.tags 2:11"]],
  [["a", "b"], ["c"], []],
  [["b"], undefined, []],
])("children with %j and %j of a template with a list raise %j", async (first, second, places) => {
  const records = {
    base: { $abstract: true, tags: ["a"] },
    x: { $extends: "base", tags: first },
    y: { $extends: "base", tags: second },
  };
  const result = await inferred(oneType({}, { "u.json": records }, { records: "/*" }));
  expect(placesOf(result)).toEqual(places);
  expect([...result.texts.values()].join().includes('"x-merge": "append"')).toBe(places.length > 0);
});

test("a type with no records is named, and its missing schema is no fault of the sources", async () => {
  const types = { A: { schema: "a.json", sources: ["a/*"] }, B: { schema: "b.json", sources: ["b/*"] } };
  const project = new TestProject({ "bake.json": JSON.stringify({ types }), "a/x.ini": "hp = 1" });
  const { texts, emptyTypes, diagnostics } = await inferred(project);
  expect([[...texts.keys()], emptyTypes]).toEqual([["a.json"], ["B"]]);
  expect(diagnostics.map(({ code }) => code)).toEqual(["no-records"]);
});
