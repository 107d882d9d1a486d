// Tests the errors about processors: mistakes in naming one, and the ways in which a run can go wrong.
import { expect, test } from "vitest";
import { RunOutputs } from "../../src/bake/derive/process/outputs.js";
import { icon, JOIN, processed, processor, textOf } from "../support/processors.js";
import { list, object, string } from "../support/schemas.js";

const FILE = { ...string, "x-file": "art" };

test.each([
  ['throw new Error("no room");', "no room; it threw here"],
  ["process.exit(0);", "it exited with status 0"],
  ['process.kill(process.pid, "SIGKILL");', "its process was ended by SIGKILL"],
  ["await new Promise(() => {});", "it waits for something that will never happen"],
  ['Promise.reject("late"); return [0, 1].map(() => ({ file: emit("x", "") }));', "late"],
  ['throw { code: 5, detail: "no room" };', "{ code: 5, detail: 'no room' }"],
  ['warning("it is odd");', "it gave warning no message; call warning(path, message); it threw here"],
  [
    'warning(files[0], "odd");',
    "it gave warning neither a file's path nor a range; call warning(path, message); it threw here",
  ],
  ["return [];", "it returned 0 results for 2 files"],
])("a processor that does %s is named with its file", async (body, reason) => {
  expect(await processed(processor(body), { together: true }).message()).toBe(
    `the processor "p" (p.mjs) failed on art/a.txt and 1 other file: ${reason}`,
  );
});

test("an endless loop ends at the time limit, the last good build stays, and the next build tries again", async () => {
  const project = processed(JOIN, { together: true });
  await project.load();
  const good = project.snapshot();
  const { processors, ...settings } = JSON.parse(project.read("bake.json"));
  project.write({ "p.mjs": processor("for (;;);") });
  project.write({ "bake.json": { ...settings, processors: { p: { ...processors.p, timeout: 0.2 } } } });
  expect(await project.message()).toContain("it did not finish in 0.2 seconds");
  expect(project.snapshot()).toEqual(good);
  expect((await project.build()).summary.hasFailedPlugin).toBe(true);
});

test("a module that cannot be used is one error, in bake.json", async () => {
  const project = processed("export default 1;");
  expect(await project.message()).toBe(
    'the processor "p" (p.mjs) cannot be loaded: it has no function as its default export',
  );
  expect(await project.remove("p.mjs").faults()).toEqual([expect.stringMatching(/^bake.json:\d+:\d+ plugin$/)]);
});

test.each(["p.mjs", "helper.mjs"])("a syntax error in %s is shown with its line", async (file) => {
  const project = processed('import "./helper.mjs";').write({ [file]: "export default 1;\nlet a = ;" });
  const [{ notes }] = (await project.build()).diagnostics;
  expect(notes).toEqual([{ message: "the mistake is here", file, line: 2, column: 9 }]);
});

const circle = {};
circle.next = circle;

test.each([
  [() => undefined, "it returned undefined, in place of a list"],
  [() => [Promise.resolve()], "is an instance of Promise"],
  [() => [{ file: "other" }], 'names "other", which it did not emit'],
  [() => [{}], 'has undefined as its "file"'],
  [(file) => [{ file, frame: 1 }], 'has "frame", which belongs in "data"'],
  [(file) => [{ file, data: { x: [Number.NaN] } }], "has NaN at data.x[0]"],
  [(file) => [{ file, data: [undefined] }], "has undefined at data[0]"],
  [(file) => [{ file, data: new Map() }], "has an instance of Map at data"],
  [(file) => [{ file, data: { n: 1n } }], "has a bigint at data.n"],
  [(file) => [{ file, data: circle }], "holds itself"],
  [(_, emit) => [{ file: emit("x", 7) }], "it gave emit 7 for the bytes"],
  [(_, emit) => emit("x", "other") && [{ file: "x" }], "which it emitted twice"],
  ...["../x", "a/../../x", "..\\x", "/x", "C:x"].map((name) => [(_, emit) => emit(name, ""), "cannot leave the build"]),
])("nonsense is refused (%#)", (give, message) => {
  const outputs = new RunOutputs(undefined);
  const emit = (name, bytes) => outputs.emit(name, bytes);
  expect(() => outputs.finish(give(emit("x", ""), emit), ["a.png"])).toThrow(message);
});

test.each([
  [icon({ n: 2 }), "a.txt", 'processed by "p" with {"n":2}'],
  [FILE, "a.txt", "copied as it is"],
  [{ ...string, "x-file": "." }, "art/a.txt", "copied as it is"],
  [{ anyOf: [icon(), icon({ n: 2 })] }, "c.txt", '{"n":2}'],
  [{ ...FILE, anyOf: [{ "x-process": { use: "p" } }, { "x-process": { use: "p", n: 2 } }] }, "c.txt", '{"n":2}'],
])("a file that is wanted in two ways is an error (%#)", async (other, name, words) => {
  const project = processed(JOIN, { fields: { icon: icon(), other } });
  project.write({ "t/c.ini": `\nother = ${name}`, "art/c.txt": "C" });
  const { diagnostics } = await project.build({ checkOnly: true });
  expect(diagnostics).toMatchObject([{ code: "processing-conflict", message: expect.stringContaining(words) }]);
  const places = [diagnostics[0], diagnostics[0].notes[0]].map(({ file, line, column }) => `${file}:${line}:${column}`);
  expect(places).toContain("t/c.ini:2:9");
});

test.each([
  [{ ...FILE, "x-process": { use: "q" } }, 'bake.json has no processor called "q"'],
  [{ ...FILE, "x-process": "p" }, "must be an object that names a processor"],
  [{ ...list(FILE), "x-process": { use: "p" } }, "has no file to act on here"],
  [{ ...FILE, "x-proces": { use: "p" } }, 'did you mean "x-process"?'],
])("a mistake in x-process is reported (%#)", async (other, words) => {
  const project = processed(JOIN, { fields: { other } }).remove("t").write({ "t/a.json": {} });
  expect(await project.message()).toContain(words);
});

test("x-process may be apart from x-file, if both apply to the value", async () => {
  const use = (gap) => ({ "x-process": { use: "p", gap } });
  const project = processed(JOIN, { together: true }).write({
    "t.json": {
      $schema: "http://json-schema.org/draft-07/schema#",
      ...object({ icon: { $ref: "#/definitions/image", ...use("1") }, more: list(FILE) }),
      allOf: [{ properties: { more: { items: use("2") } } }],
      definitions: { image: { ...FILE, ...use("0") } },
    },
    "t/c.json": { more: ["c.txt", "d.txt"] },
    "art/c.txt": "C",
    "art/d.txt": "D",
  });
  const content = await project.load();
  expect([await textOf(content, "a.txt"), await textOf(content, "c.txt")]).toEqual(["A1B", "C2D"]);
});

test("a target cannot name an unknown processor, and a project without any may have its own x-process", async () => {
  const project = processed(JOIN, { settings: { targets: { small: { processors: { q: {} } } } } });
  expect(await project.message()).toContain('no processor called "q"');
  const own = processed(JOIN, { fields: { icon: { ...FILE, "x-process": "by hand" } }, settings: { processors: {} } });
  const content = await own.load();
  expect([await textOf(content, "a.txt"), content.fileData("a.txt")]).toEqual(["A", undefined]);
});
