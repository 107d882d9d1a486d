// The source option `encoding`.
import { expect, test } from "vitest";
import { Disk } from "../../src/files/disk.js";
import { excerptOf } from "../../src/server/studio/files.js";
import { oneType } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

const schema = object({ name: string, note: string, hp: integer, foe: { ...string, "x-ref": "T" } });
/** The text has one character for each byte. */
const bytes = (text) => Buffer.from(text, "latin1");
const SWORD = "\x8c\x95";
const japanese = (files, more) => oneType(schema, files, { encoding: "shift_jis", ...more });
const set = (field, value) => ({ op: "set", id: "T:a", path: [field], value });
const apply = async (project, ...commands) => (await project.workspace()).apply(commands);

test.each([
  ["a.ini", bytes(`name=${SWORD}`)],
  ["a.json", bytes(`{"name": "${SWORD}"}`)],
  ["a.xml", bytes(`<u name="${SWORD}"/>`)],
  ["a.xml", bytes(`<?xml version="1.0" encoding="UTF-8"?><u name="${SWORD}"/>`)],
  ["a.xml", bytes(`<?xml version="1.0" encoding="ANSI"?><u name="${SWORD}"/>`)],
  ["a.xml", '<?xml version="1.0" encoding="UTF-8"?><u name="剣"/>'],
  ["a.xml", bytes('<?xml version="1.0" encoding="EUC-JP"?><u name="\xb7\xf5"/>')],
  ["a.ini", "\ufeffname=剣"],
  ["a.ini", Buffer.from("\ufeffname=剣", "utf16le")],
])("%s is read and edited in the encoding that it has (%#)", async (file, content) => {
  const project = japanese({ [file]: content });
  const before = project.snapshot("t");
  await apply(project, set("name", "盾"));
  expect([await project.faults(), await project.baked()]).toEqual([[], { a: { name: "盾" } }]);
  await apply(project, set("name", "剣"));
  expect(project.snapshot("t")).toEqual(before);
});

test("UTF-16 needs no byte-order mark, and gets none", async () => {
  const project = oneType(schema, { "a.ini": Buffer.from("name=剣", "utf16le") }, { encoding: "UTF-16" });
  await apply(project, set("name", "盾"));
  expect(project.snapshot("t")["a.ini"]).toBe(Buffer.from("name=盾", "utf16le").toString("latin1"));
  expect(await project.write({ "t/a.ini": "name=ab\n" }).message()).toContain("utf-16le, and here it is not");
});

test.each([
  ["windows-1251", "меч", "t/a.ini:1:6 encoding!"],
  ["shift_jis", "剣あ", "t/a.ini:1:6 encoding"],
])("a file of a source in %s that was saved as UTF-8 is named", async (encoding, name, fault) => {
  const project = oneType(schema, { "a.ini": `name=${name}\n` }, { encoding });
  expect(await project.faults()).toEqual([fault]);
  expect(await project.message()).toContain("looks like UTF-8");
});

test("an edit does not leave a file in two encodings", async () => {
  const project = oneType(schema, { "a.ini": "name=меч\n" }, { encoding: "windows-1251" });
  await expect(apply(project, set("note", "щит"))).rejects.toThrow("two encodings");
  await apply(project, set("name", "щит"));
  expect([await project.faults(), await project.baked()]).toEqual([[], { a: { name: "щит" } }]);
});

test("bytes that the encoding lacks are an error, and without the option the warning hints at it", async () => {
  const files = { "a.ini": bytes("name=a\x81\n") };
  expect(await japanese(files).faults()).toEqual(["t/a.ini:1:7 encoding"]);
  expect(await japanese(files, { encoding: "utf8" }).faults()).toEqual(["t/a.ini:1:7 encoding"]);
  expect(await oneType(schema, files).message()).toContain('source\'s "encoding"');
});

test.each(["klingon", "hex", "utf-7", "constructor"])("%s is no encoding", async (encoding) => {
  await expect(oneType(schema, {}, { encoding }).workspace()).rejects.toMatchObject({
    diagnostics: [{ file: "bake.json", code: "bad-project", message: expect.stringContaining("is no encoding") }],
  });
});

test("an edit keeps the bytes on its own line, though the code page has another spelling for them", async () => {
  const text = (hp) => `{"name": "\xee\xe0\xfb\xfc \x87\x9a\x81\xe6", "hp": ${hp}}`;
  const project = japanese({ "a.json": bytes(text(1)) });
  await apply(project, set("hp", 22));
  expect(project.snapshot("t")["a.json"]).toBe(text(22));
});

test("new files, copies, renames and undo keep the code page, and refuse a letter that it lacks", async () => {
  const project = japanese({ "a.ini": "hp=1\n", "b.ini": bytes(`name=${SWORD}\nfoe=a\n`) });
  const before = project.snapshot("t");
  const workspace = await project.workspace();
  await expect(workspace.apply([set("name", "똠")])).rejects.toThrow('cannot write "똠"');
  const create = (name) => ({ op: "create", id: "T:c", value: { name } });
  await expect(workspace.apply([create("똠")])).rejects.toThrow('cannot write "똠"');
  await workspace.apply([
    create("剣"),
    { op: "rename", id: "T:a", key: "剣" },
    { op: "duplicate", id: "T:b", key: "d" },
  ]);
  const user = `name=${SWORD}\nfoe=${SWORD}\n`;
  expect(project.snapshot("t")).toMatchObject({ "b.ini": user, "c.ini": `name=${SWORD}\n`, "d.ini": user });
  await workspace.undo();
  expect(project.snapshot("t")).toEqual(before);
});

test("a rename finds the key in a file that cannot be parsed", async () => {
  const project = japanese({ "剣.ini": "hp=1", "b.json": bytes(`{"foe": "${SWORD}"`) });
  await expect(apply(project, { op: "rename", id: "T:剣", key: "c" })).rejects.toMatchObject({
    diagnostics: [{ file: "t/b.json" }],
  });
});

test("the studio's excerpts and a dry run show the letters", async () => {
  const game = japanese({ "a.ini": bytes(`name=${SWORD}\n`) });
  const { project } = await game.workspace();
  expect(excerptOf(project, new Disk(game.dir), { file: "t/a.ini", line: 1, column: 6 }).marked).toBe("剣");
  expect(game.bake("set", "T:a", "/name", '"盾"', "--dry-run").stdout).toContain("-name=剣\n+name=盾");
});

test("an importer reads its file in the code page", async () => {
  const project = japanese({ "a.txt": bytes(SWORD) });
  project.write({
    "bake.json": { ...JSON.parse(project.read("bake.json")), importers: { ".txt": "txt.mjs" } },
    "txt.mjs": 'export default ({ file, read }) => ({ children: [{ name: "name", value: read(file) }] });',
  });
  expect(await project.baked()).toEqual({ a: { name: "剣" } });
});
