// A Git LFS pointer, which a clone has in the place of a file that it has not fetched, is reported and never baked.
import { expect, onTestFinished, test, vi } from "vitest";
import { watch } from "../../src/bake/index.js";
import { Disk } from "../../src/files/disk.js";
import { TestProject } from "../support/project.js";
import { object, string } from "../support/schemas.js";

const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"ab".repeat(32)}\nsize 12345\n`;
const FILES = {
  "t.json": object({ icon: { ...string, "x-file": "art" }, rival: { ...string, "x-ref": "T" } }),
  "t/a.ini": "icon = a.png\nrival = b",
  "lists/all.json": { b: {} },
  "s/main.zephyr": "Number n",
  "art/a.png": "png",
};
const project = (files = {}, settings = {}) =>
  new TestProject({
    "bake.json": {
      types: { T: { schema: "t.json", sources: ["t/*", { files: "lists/*", records: "/*" }] } },
      scripts: { sources: ["s/*"] },
      ...settings,
    },
    ...FILES,
    ...files,
  });

test.each([
  ["art/a.png", "t/a.ini:1:8 missing-file"],
  ["t/a.ini", "t/a.ini:1:1 unreadable"],
  ["lists/all.json", "lists/all.json:1:1 unreadable"],
  ["s/main.zephyr", "s/main.zephyr:1:1 unreadable"],
  ["t.json", "t.json:1:1 unreadable"],
])("a pointer for %s is one error, until it is fetched", async (file, fault) => {
  const game = project({ [file]: POINTER });
  const withExtension = POINTER.replace("oid", `ext-0-zip sha256:${"cd".repeat(32)}\noid`);
  for (const pointer of [POINTER, POINTER.replaceAll("\n", "\r\n"), withExtension]) {
    expect(await game.write({ [file]: pointer }).faults()).toEqual([fault]);
    expect(await game.message()).toBe(
      `${file} is a Git LFS pointer, and not the file itself; run \`git lfs pull\` to fetch it`,
    );
    expect(await game.write({ [file]: FILES[file] }).faults()).toEqual([]);
  }
});

test("text that only quotes a pointer is a file like any other", async () => {
  expect(await project({ "art/a.png": `${POINTER}is what a pointer looks like` }).faults()).toEqual([]);
});

test.each(["t/b.csv", "table.bin", "csv.mjs"])("an importer is not run on a pointer: %s", (file) => {
  const importer = 'export default ({ readBytes }) => ({ children: readBytes("table.bin") && [] });';
  const files = { "csv.mjs": importer, "t/b.csv": "", "table.bin": "", "lists/all.json": { c: {} } };
  const game = project({ ...files, [file]: POINTER }, { importers: { ".csv": "csv.mjs" } });
  const { status, stderr } = game.bake("build");
  expect([status > 0, stderr]).toEqual([true, expect.stringMatching(`${file} is a Git LFS pointer[^]*git lfs pull`)]);
  expect(game.write(files).bake("build").status).toBe(0);
});

test("a watcher sees a pointer come and go", async () => {
  const game = project();
  let last = {};
  const watcher = await watch({ folder: game.dir, onBuild: (result) => (last = result) });
  onTestFinished(() => watcher.close());
  for (const [content, codes] of [
    [POINTER, ["missing-file"]],
    ["art", []],
  ]) {
    game.write({ "art/a.png": content });
    await vi.waitFor(() => expect(last.diagnostics?.map(({ code }) => code)).toEqual(codes), { timeout: 15_000 });
  }
});

test("a linked file whose stamp is known is not read again", async () => {
  // Files that were written a moment ago have no stamp, so the clock is put forward.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  const read = vi.spyOn(Disk.prototype, "read");
  onTestFinished(() => {
    vi.useRealTimers();
    read.mockRestore();
  });
  const reads = () => read.mock.calls.splice(0).filter(([file]) => file.startsWith("art/")).length;
  const game = project({ "t/c.ini": "icon = c.png", "art/c.png": POINTER });
  await game.build();
  expect(reads()).toBe(2);
  await game.build();
  expect(await game.write({ "t/d.ini": "" }).faults()).toEqual(["t/c.ini:1:8 missing-file"]);
  expect(reads()).toBe(0);
});
