// The C# machine does what the JavaScript one does, on the suite's scripts and on random ones. Both print the same,
// raise the same errors and write the same saves, and each goes on from the other's saves.
import fc from "fast-check";
import { expect } from "vitest";
import { testOnBoth } from "../support/csharp.js";
import { randomScript, textOf } from "../support/random-scripts.js";
import { seeded } from "../support/random-types.js";
import { LIMITS } from "../support/reference-evaluator.js";
import { runOptionsOf, suiteProject, suiteScripts } from "../support/script-suite.js";
import { compileAlone, withScripts } from "../support/scripts.js";
import { expectAlike, expectEqualLogs, logged, once, packed, planOf, play, updates } from "../support/world-plans.js";

/**
 * Runs each case to its end in both runtimes, with a save after `at` updates. Each runtime then goes on from the save
 * that the other wrote. Returns the logs of the whole runs, and those from the saves on.
 */
async function expectAlikeAcrossSaves(platform, cases) {
  const whole = cases.map(({ build, spawns, ticks, at, limits }) =>
    planOf([["open", build], ...spawns, ...updates(at), ["save"], ...updates(ticks - at), ["save"]], { limits }),
  );
  const from = (log, { build, ticks, at, limits }) =>
    planOf([["open", build, logged(log, "saved")[0]], ...updates(ticks - at), ["save"]], { limits });
  const fromJavaScript = await Promise.all(cases.map(async (each, i) => from(await play(whole[i]), each)));
  const names = cases.map(({ name }) => name);
  const logs = await expectAlike(platform, [...whole, ...fromJavaScript], [...names, ...names]);
  const restored = logs.splice(cases.length);
  for (const [i, each] of cases.entries()) expectEqualLogs(await play(from(logs[i], each)), restored[i], each.name);
  return { logs, restored };
}

const suiteCases = once(async () => {
  const cases = [];
  const project = suiteProject("");
  const moments = fc.sample(fc.nat(), seeded(suiteScripts.length));
  for (const [i, [name, text]] of suiteScripts.entries()) {
    // A script that must not compile has nothing to run.
    if (/\/\/ error [\w-]+:/.test(text)) continue;
    const { ticks, limits } = runOptionsOf(text);
    const build = await packed(project.write({ "s/main.zephyr": text }).remove("build"));
    cases.push({ name, text, build, ticks, limits, at: moments[i] % ticks, spawns: [["spawn", "main", "main", {}]] });
  }
  return cases;
});

testOnBoth("every script of the suite runs alike, and its saves cross over", async (platform) => {
  const cases = await suiteCases();
  const { logs } = await expectAlikeAcrossSaves(platform, cases);
  expect(cases.length).toBeGreaterThan(70);
  for (const [i, { name, text }] of cases.entries()) {
    const lines = Array.from(text.matchAll(/\/\/ expect: ?(.*?)(?= \/\/|$)/gm), ([, line]) => line);
    expect(logged(logs[i], "print"), name).toEqual(lines);
  }
});

const TICKS = 8;
const spawns = [
  ["spawn", "main", "one", { other: "two" }],
  ["spawn", "main", "two", { other: "one" }],
];

const randomCases = once(async () => {
  const { files } = await packed(withScripts({ main: "" }));
  // A small budget of steps stops scripts halfway, and so shows that both runtimes count alike.
  const steps = fc.oneof(fc.constant(100_000), fc.constant(100_000), fc.integer({ min: 5, max: 900 }));
  return fc.sample(fc.tuple(randomScript, fc.nat(TICKS), steps), seeded(40)).map(([script, at, steps]) => {
    const name = textOf(script).replace(/(?<=OnUpdate\(\) \{)/g, " Print(Random())");
    const build = { files, bytecode: compileAlone(name).bytecode };
    return { name, build, spawns, ticks: TICKS, at, limits: { ...LIMITS, steps } };
  });
});

testOnBoth("random scripts run alike, and their saves cross over at a random update", async (platform) => {
  const { logs, restored } = await expectAlikeAcrossSaves(platform, await randomCases());
  for (const [i, log] of logs.entries())
    expectEqualLogs(restored[i], log.slice(log.findIndex(([kind]) => kind === "saved") + 1));
  expect(logged(logs.flat(), "print").length).toBeGreaterThan(500);
  expect(logged(logs.flat(), "saved").filter((save) => save.includes('"frames"')).length).toBeGreaterThan(5);
});

testOnBoth("a reload with another random script keeps and loses the same", async (platform) => {
  const cases = (await randomCases()).slice(0, 15);
  const plans = cases.map(({ build, limits }, i) => {
    const reload = ({ build: next }) => [["reload", next, false], ["save"], ...updates(2)];
    const steps = [["open", build], ...spawns, ...updates(3), ...reload(cases[i]), ...reload(cases.at(i - 1))];
    return planOf(steps, { limits });
  });
  expect(logged((await expectAlike(platform, plans)).flat(), "warnings").flat().length).toBeGreaterThan(5);
});
