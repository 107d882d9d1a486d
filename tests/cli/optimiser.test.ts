// Which of V8's flags a build runs under. The benchmarks show what they gain.
import { expect, test } from "vitest";
import { Optimiser } from "../../src/cli/optimiser.js";
import { TestProject } from "../support/project.js";

function started(files) {
  const project = new TestProject({ "small.ini": "a = 1", "large.ini": "x".repeat(100_000) });
  const budgets = [];
  const optimiser = new Optimiser((flags) => budgets.push(Number(/budget=(\d+)/.exec(flags)[1])));
  optimiser.start(files, (file) => project.path(file));
  return { optimiser, budgets };
}

test("a small build holds the compiler back until it ends, even if a file is missing", () => {
  const { optimiser, budgets } = started(["small.ini", "large.ini", "gone.ini"]);
  optimiser.reset();
  expect(budgets).toEqual([150_000, 67_584]);
});

test.for([
  ["large.ini", 40],
  ["small.ini", 10_000],
])("a large build hurries the compiler: %s, %i times", ([file, count]) => {
  const { optimiser, budgets } = started(Array(count).fill(file));
  optimiser.reset();
  expect(budgets).toEqual([30_000, 67_584]);
});

test("a build that starts over with more files leaves the flags of a small one", () => {
  const { optimiser, budgets } = started(["small.ini"]);
  optimiser.start(Array(10_000).fill("gone.ini"), (file) => file);
  expect(budgets).toEqual([150_000, 67_584, 30_000]);
});

test("code is loaded under the usual flags, and the build goes on under its own even if that throws", () => {
  const { optimiser, budgets } = started(["small.ini"]);
  const load = () => {
    throw new Error(`loaded under ${budgets.at(-1)}`);
  };
  expect(() => optimiser.withUsualFlags(load)).toThrow("loaded under 67584");
  expect(budgets.at(-1)).toBe(150_000);
});
