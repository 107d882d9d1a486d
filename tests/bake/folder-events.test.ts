// The events themselves, without the watcher, whose rescans would hide a lost one.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { FolderEvents } from "../../src/bake/watch/folder-events.js";
import { TestProject } from "../support/project.js";

const RESCAN = "a rescan";

async function listening(isRecursive) {
  const files = ["game/t/deep/a.ini", "game/.git/index", "outside/deep/b.ini", "target/deep/c.ini", "above.json"];
  const project = new TestProject(Object.fromEntries(files.map((file) => [file, ""])));
  fs.symlinkSync("../../target", project.path("game/t/linked"));
  const heard = [];
  const listener = { onEvent: (path = RESCAN) => heard.push(path), onError: (cause) => heard.push(cause) };
  const events = await FolderEvents.open(project.path("game"), listener, isRecursive);
  onTestFinished(() => events.close());
  const hears = async (path, change) => {
    heard.length = 0;
    change();
    await vi.waitFor(() => expect(heard).toContain(path), { timeout: 20_000, interval: 5 });
  };
  const want = (...more) =>
    hears(RESCAN, () =>
      events.watchFoldersOf(["t/deep/", "../outside/deep/", "t/linked/deep/", "../above.json", ...more]),
    );
  await want();
  const hearsSave = (path) => hears(path, () => project.write({ [`game/${path}`]: "saved" }));
  return { project, heard, hears, hearsSave, want };
}

describe.each([true, false])("recursive: %s", (isRecursive) => {
  test("a save is named inside the root, outside it, above it and behind a link", async () => {
    const { project, heard, hears, hearsSave } = await listening(isRecursive);
    for (const path of ["../outside/deep/b.ini", "../above.json", "t/linked/deep/c.ini"]) await hearsSave(path);
    await hears("t/deep/a.ini", () => project.write({ "game/.git/index": "1", "game/t/deep/a.ini": "1" }));
    expect(heard).not.toContain(".git/index");
  });

  test("new, renamed and deleted folders are noticed, and so are later saves in them", async () => {
    const { project, hears, hearsSave, want } = await listening(isRecursive);
    await hears("t/new", () => project.write({ "game/t/new/d.ini": "" }));
    await want("t/new/");
    await hearsSave("t/new/d.ini");
    await hears(RESCAN, () => fs.renameSync(project.path("game/t/new"), project.path("game/t/renamed")));
    await want("t/renamed/");
    await hearsSave("t/renamed/d.ini");
    await hears(RESCAN, () => project.remove("game/t/renamed"));
  });
});

test("in the recursive mode, the system is asked to watch no folder inside a tree", async () => {
  // Node imitates a recursive watch on Linux with many plain ones, so this records the calls and watches nothing.
  const handle = { on: () => handle, close() {}, ref() {}, unref() {} };
  const spy = vi.spyOn(fs, "watch").mockReturnValue(handle);
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  const { project } = await listening(true);
  const calls = spy.mock.calls.map(([path, { recursive }]) => [path.slice(project.dir.length), !!recursive]);
  expect(Object.fromEntries(calls)).toEqual({ "": false, "/game": true, "/outside": true, "/target": true });
});
