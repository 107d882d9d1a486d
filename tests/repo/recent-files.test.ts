import { expect, onTestFinished, test, vi } from "vitest";
import { Recorder } from "../../src/files/recorder.js";
import { RecentFiles } from "../../src/repo/inherit/recent-files.js";
import { oneType } from "../support/project.js";
import { unit } from "../support/schemas.js";

test("after the first, a parent that was read shortly before its child is not read again", async () => {
  const files = {};
  for (const [hp, name] of ["a", "b", "c"].entries()) {
    files[`${name}1.xml`] = `<u hp="${hp}"/>`;
    files[`${name}2.xml`] = '<u hp="5"/>';
    files[`${name}3.xml`] = `<u extends="${name}1"><hp op="add">10</hp></u>`;
  }
  const spy = vi.spyOn(Recorder.prototype, "read");
  onTestFinished(() => spy.mockRestore());
  const baked = await oneType(unit, files).baked();
  expect(Object.values(baked).map(({ hp }) => hp)).toEqual([0, 5, 10, 1, 5, 11, 2, 5, 12]);
  const read = spy.mock.calls.flatMap(([file]) => /^t\/(..)\.xml$/.exec(file)?.[1] ?? []);
  expect(read).toEqual(["a1", "a2", "a3", "a1", "b1", "b2", "b3", "c1", "c2", "c3"]);
});

test("only the last few files are held, however small they are, and no large one", () => {
  const recent = new RecentFiles();
  const entries = Array.from({ length: 5000 }, () => ({}));
  for (const entry of entries) recent.add(entry, { text: { text: "" } });
  const held = entries.filter((entry) => recent.get(entry));
  expect(held.at(-1)).toBe(entries.at(-1));
  expect(held.length).toBeLessThan(500);
  const large = {};
  recent.add(large, { text: { text: "x".repeat(100_000) } });
  expect(recent.get(large)).toBeUndefined();
});
