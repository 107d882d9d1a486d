// Damaged bytecode and saved worlds give the C# runtime's own exception, and the driver dies of any other. With a
// forged checksum they may also run, and then at worst stop an entity.
import fc from "fast-check";
import { expect } from "vitest";
import { checksumOf } from "../../src/runtime/format/checksum.js";
import { testOnBoth } from "../support/csharp.js";
import { askRunning } from "../support/csharp-driver.js";
import { damage, mangled } from "../support/mangle.js";
import { randomScript, textOf } from "../support/random-scripts.js";
import { seeded } from "../support/random-types.js";
import { LIMITS } from "../support/reference-evaluator.js";
import { compileAlone, withScripts } from "../support/scripts.js";
import { logged, once, packed, planOf, play, updates } from "../support/world-plans.js";

const PAIRS = `Native Function Lock(String gate) Until Unlock
Native Function Unlock(String gate)
Native Function Ask(Number answer): Number Waits
Entity other  List<List<Vec2>> paths = [[Vec2(1, 2)]]
Function Inner(Number n): Number { return Ask(n) }
State S { OnEnter() { while (true) { Lock("north")
  for (List<Vec2> path in paths) { Print(path + " " + Inner(2)) } } } }`;

const options = { limits: { ...LIMITS, steps: 5000 } };
const start = [["spawn", "main", "one", {}], ["spawn", "main", "two", { other: "one" }], ...updates(2)];
const forged = (bytecode) => ({ ...bytecode, checksum: checksumOf({ ...bytecode, checksum: undefined }) });
const refusalOf = (log) => logged(log, "refused")[0];

const sound = once(async () => {
  const { files } = await packed(withScripts({ main: "" }));
  const texts = [...fc.sample(randomScript, seeded(6)).map(textOf), PAIRS, PAIRS];
  return texts.map((text) => ({ files, bytecode: compileAlone(text).bytecode }));
});

testOnBoth("damaged bytecode is refused, and forged bytecode is refused or stays in its limits", async (platform) => {
  const builds = await sound();
  const planFor = (bytecode) =>
    planOf([["open", { ...builds[0], bytecode }], ...start, ["restore"], ...updates(2)], options);
  const damaged = fc.sample(damage, seeded(80)).map((how, i) => mangled(builds[i % builds.length].bytecode, ...how));
  const plans = [...damaged.slice(0, 8), ...damaged.map(forged)].map(planFor);
  const refusals = (await askRunning(platform, "Worlds", plans)).map(refusalOf);
  for (const refusal of refusals.splice(0, 8)) expect(refusal).toMatch(/is damaged|upgrade gamebake/);
  expect(refusals.filter((refusal) => !refusal).length).toBeGreaterThan(8);

  // All that the JavaScript verifier refuses is refused. This one also refuses a member of the wrong type.
  const logs = await Promise.all(damaged.map((each) => play(planOf([["open", { bytecode: forged(each) }]]))));
  const expected = logs.map(refusalOf);
  expect(expected.filter((refusal, i) => refusal && !refusals[i])).toEqual([]);
  expect(expected.filter((refusal, i) => refusal && refusal === refusals[i]).length).toBeGreaterThan(15);
});

testOnBoth("a damaged save is refused, and a forged one is refused or goes on", async (platform) => {
  const builds = await sound();
  const logs = await Promise.all(builds.map((build) => play(planOf([["open", build], ...start, ["save"]], options))));
  const saves = logs.map((log) => JSON.parse(logged(log, "saved")[0]));
  const planFor = (text, i) => planOf([["open", builds[i % builds.length], text], ...updates(3), ["restore"]], options);
  const damaged = fc.sample(damage, seeded(80)).map((how, i) => mangled(saves[i % saves.length], ...how));
  const whole = JSON.stringify(saves[0]);
  const broken = ["", "null", "[".repeat(1e5), whole.slice(0, -9), whole.replace('"format":1', '"format":3')];
  const refused = [...damaged.slice(0, 8).map((save) => JSON.stringify(save)), ...broken].map(planFor);
  const resealed = damaged.map((save) => JSON.stringify({ ...save, checksum: checksumOf(save.world) })).map(planFor);
  const refusals = (await askRunning(platform, "Worlds", [...refused, ...resealed])).map(refusalOf);
  for (const refusal of refusals.splice(0, refused.length)) expect(refusal).toMatch(/is damaged|upgrade gamebake/);
  expect(Math.min(refusals.filter(Boolean).length, refusals.filter((refusal) => !refusal).length)).toBeGreaterThan(8);
});

testOnBoth("forged code cannot nest lists until the stack overflows", async (platform) => {
  const [{ files }] = await sound();
  const { bytecode } = compileAlone(`State S { OnEnter() {
    List<Number> inner
    List<List<Number>> outer
    while (true) { outer.Add(inner) Bool same = outer == [inner] }
  } }`);
  const [enter] = bytecode.functions;
  // These are NewList r0, and then for ever: NewList r1, Append r0 r1 r0, Append r0 r0 r0 or not, and Same n0 r0 r1.
  const codes = [[], [72, 0, 0, 0]].map((more) => [67, 0, 67, 1, 72, 0, 1, 0, ...more, 64, 0, 0, 1, 37, 2, 47]);
  const plans = codes.map((code) => {
    const build = { files, bytecode: forged({ ...bytecode, functions: [{ ...enter, code }] }) };
    return planOf([["open", build], ["spawn", "main", "one", {}], ["update"], ["save"]]);
  });
  const errors = (await askRunning(platform, "Worlds", plans)).map((log) => logged(log, "error").at(-1));
  expect(errors).toEqual([
    expect.stringContaining("nested too deep"),
    expect.stringContaining("more than 1000000 items"),
  ]);
});
