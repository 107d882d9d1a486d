// Many records of one file are edited together: with the result of editing them one by one, in a few passes over it.
import { expect, onTestFinished, test, vi } from "vitest";
import { runMigration } from "../../src/edit/migrate/module.js";
import { Transaction } from "../../src/edit/transaction.js";
import { oneType } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";

const schema = object({ id: string, hp: integer, old: integer, name: string, tags: list(string) });
const jsonRecord = (i) => `"r${i}": { "hp": ${i}, "old": 1, "tags": ["a", "b"] }`;
const FILES = [
  ["a.json", { records: "/*" }, (all) => `{\n  ${all.map(jsonRecord).join(",\n  ")}\n}\n`],
  ["line.json", { records: "/*" }, (all) => `{ ${all.map(jsonRecord).join(", ")} }`],
  ["a.ini", { records: "/*" }, (all) => all.map((i) => `[r${i}]\nhp = ${i} ; c\nold = 1\ntags = a, b\n`).join("\n")],
  [
    "a.xml",
    { records: "/t", key: "id" },
    (all) => `<all>\n${all.map((i) => `  <t id="r${i}" hp="${i}" tags="a, b"><old>1</old></t>\n`).join("")}</all>\n`,
  ],
];
const upTo = (count) => [...Array(count).keys()];
const set = (key, field, value) => ({ op: "set", id: `T:${key}`, path: [field], value });

const paste = (count) =>
  upTo(count).flatMap((i) => [
    set(`r${i}`, "hp", i + 1),
    set(`r${i}`, "name", ["plain", " a ; b ", '<"&>'][i % 3]),
    set(`r${i}`, "tags", i % 2 ? ["x", "y", "z"] : ["b"]),
    { op: "revert", id: `T:r${i}`, path: ["old"] },
  ]);
const deletions = (count) =>
  upTo(count)
    .flatMap((i) => (i === 2 ? [] : { op: "delete", id: `T:r${i}` }))
    .reverse();
const migration = () => [(project, transaction) => runMigration(project, transaction, "m.mjs")];

async function edited([file, source, text], count, batches) {
  const project = oneType(schema, { [file]: text(upTo(count)) }, source);
  project.write({ "m.mjs": "export default ({ value: v }) => { v.hp += 1; v.name = 'n'; delete v.old; };" });
  const workspace = await project.workspace();
  for (const batch of batches) await workspace.apply(batch);
  return project.read(`t/${file}`);
}

test.each(FILES)("%s comes out as if each command ran alone", async (...file) => {
  for (const commands of [paste(4), deletions(6)]) {
    const alone = commands.map((command) => [command]);
    expect(await edited(file, 6, [commands])).toBe(await edited(file, 6, alone));
  }
});

test.each(FILES)("%s is not rewritten more often for more records", async (...file) => {
  const edit = vi.spyOn(Transaction.prototype, "edit");
  onTestFinished(() => edit.mockRestore());
  for (const commandsOf of [paste, deletions, migration]) {
    const passes = [];
    for (const count of [6, 60]) {
      await edited(file, count, [commandsOf(count)]);
      passes.push(edit.mock.calls.splice(0).length);
    }
    expect(passes[0]).toBeGreaterThan(0);
    expect(passes[1], commandsOf.name).toBe(passes[0]);
  }
});

test("a command sees what earlier ones did to its parents, and not what later ones do", async () => {
  const records = { p: { tags: ["a"] }, early: { $extends: "p" }, late: { $extends: "p" } };
  const project = oneType(schema, { "a.json": records }, { records: "/*" });
  const add = (key, value) => ({ op: "insert", id: `T:${key}`, path: ["tags"], index: 0, value });
  await (await project.workspace()).apply([add("early", "e"), add("p", "p"), add("late", "l")]);
  const { early, late } = await project.baked();
  expect([early.tags, late.tags]).toEqual([
    ["e", "a"],
    ["l", "p", "a"],
  ]);
});

test("one command that cannot be written is named, and stops them all", async () => {
  const commands = upTo(9).map((i) => set(`r${i}`, "name", i === 5 ? "two\nlines" : "fine"));
  await expect(edited(FILES[2], 9, [commands])).rejects.toThrow(/two.*lines.* cannot be written/s);
});
