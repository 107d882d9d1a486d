// A linked file may have any size, since it is streamed. A source has a limit, and is not opened beyond it.
import { closeSync, openSync, statSync, truncateSync, writeSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { Cache } from "../../src/bake/cache.js";
import { watch } from "../../src/bake/index.js";
import { digestOf } from "../../src/files/digest.js";
import { Disk } from "../../src/files/disk.js";
import { MAX_FILE_BYTES } from "../../src/files/file-system.js";
import { Recorder } from "../../src/files/recorder.js";
import { BAKE, oneType } from "../support/project.js";
import { object, string } from "../support/schemas.js";

const withVideo = (content) =>
  oneType(object({ video: { ...string, "x-file": "art" } }), { "a.ini": "video = a.mp4" }).write({
    "art/a.mp4": content,
  });
/** Content of a few chunks, the last of them partial. */
const large = (pattern) => Buffer.alloc(2_500_000, pattern);
const shipped = (project) => project.manifest().files.map(({ size, sha256 }) => [size, sha256]);

test("the command bakes a 300 MB linked file in less memory than the file takes", () => {
  const size = 300_000_000;
  const project = withVideo("").write({
    "peak.cjs":
      'process.on("exit", () => require("fs").writeFileSync("peak", String(process.resourceUsage().maxRSS)));',
  });
  const handle = openSync(project.path("art/a.mp4"), "w");
  writeSync(handle, "end", size - 3);
  closeSync(handle);
  project.must(process.execPath, "-r", "./peak.cjs", BAKE, "build");
  expect(statSync(project.path(`build/${project.manifest().files[0].file}`)).size).toBe(size);
  expect(1024 * Number(project.read("peak"))).toBeLessThan(size);
});

test("a linked file is copied whole as it grows, changes and shrinks", async () => {
  const project = withVideo("small");
  for (const content of [Buffer.from("small"), large("abcdefg"), large("hijklmn"), Buffer.alloc(0)]) {
    const loaded = await project.write({ "art/a.mp4": content }).load();
    expect(digestOf(await loaded.readFile("a.mp4"))).toBe(digestOf(content));
    // Without the old manifest, the old copy has to be recognised by its hash.
    project.remove("build/manifest.json");
    expect(Object.keys(project.snapshot("build/files"))).toHaveLength(1);
  }
});

test("a large copy is not written again while it is intact", async () => {
  const project = withVideo(large("abc"));
  await project.load();
  const copy = project.path(`build/${project.manifest().files[0].file}`);
  const { ino } = statSync(copy);
  await project.write({ "t/b.ini": "" }).load();
  await project.remove(".bake").load();
  expect([statSync(copy).ino, shipped(project)]).toEqual([ino, [[2_500_000, digestOf(large("abc"))]]]);
});

test("a watcher follows a large linked file", async () => {
  const project = withVideo(large("abc"));
  const watcher = await watch({ folder: project.dir });
  onTestFinished(() => watcher.close());
  project.write({ "art/a.mp4": large("xyz") });
  await vi.waitFor(() => expect(shipped(project)).toEqual([[2_500_000, digestOf(large("xyz"))]]), 20_000);
});

test("a source that grows past the limit is refused without being hashed", async () => {
  const project = oneType(object({}), { "a.json": {} });
  await project.load();
  truncateSync(project.path("t/a.json"), MAX_FILE_BYTES + 1);
  const chunks = vi.spyOn(Disk.prototype, "chunks");
  onTestFinished(() => chunks.mockRestore());
  for (let run = 0; run < 2; run += 1) expect(await project.faults()).toEqual(["t/a.json:1:1 too-large"]);
  expect(chunks).not.toHaveBeenCalled();
});

test("a linked file keeps its hash past the limit, from one process to the next, even if it is also read", async () => {
  const project = withVideo("small");
  await project.load();
  truncateSync(project.path("art/a.mp4"), MAX_FILE_BYTES + 1);
  const recorder = new Recorder(new Disk(project.dir), Cache.read(project.dir).lastRun().inputs);
  recorder.refresh();
  expect([...recorder.takeChanges()]).toContain("art/a.mp4");
  expect(() => recorder.read("art/a.mp4")).toThrow("larger than");
  expect([recorder.digest("art/a.mp4"), recorder.hasChanges]).toEqual([expect.stringMatching(/^\w{64}$/), false]);
});
