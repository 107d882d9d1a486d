// Tests what the watcher's recorder knows after events, which the tests deliver themselves.
import { expect, test } from "vitest";
import { DiskWatch } from "../../src/bake/watch/disk-watch.js";
import { Disk } from "../../src/files/disk.js";
import { Recorder } from "../../src/files/recorder.js";
import { TestProject } from "../support/project.js";

test("a file that is back in its folder's listing is not taken for missing, though its own event is yet to come", async () => {
  const project = new TestProject({ "art/a.tmp": "A" });
  const inputs = new Recorder(new Disk(project.dir));
  inputs.list("art/");
  expect(inputs.digest("art/a.txt")).toBe(null);
  project.remove("art/a.tmp").write({ "art/a.txt": "A" });
  const watch = new DiskWatch(project.dir, () => ({ inputs }), {});
  watch.lookAt("art/a.tmp");
  await watch.nextTurn();
  expect([...inputs.changed]).toEqual(["art/", "art/a.txt"]);
});
