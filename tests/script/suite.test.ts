// Runs each script in suite/, together with the files in project/, and checks it against its own comments:
//
//   // expect: text            a line that the script prints
//   // error code: words       a diagnostic on this line; `warning` works the same way
//   // fails: words            a run-time error on this line
//   // run: { "ticks": 3 }     how many updates of one second to run; `limits` sets the world's limits
import { expect, test } from "vitest";
import { OPCODE_NAMES, Op } from "../../src/runtime/format/bytecode/opcodes.js";
import { DEFAULT_LIMITS } from "../../src/runtime/vm/limits.js";
import { BUILT_IN_VALUES, BUILT_INS } from "../../src/script/check/built-ins.js";
import { hostWith, runOptionsOf, suiteProject, suiteScripts } from "../support/script-suite.js";
import { baked, recording, throughJson } from "../support/scripts.js";
import { executedOpcodes } from "./executed-opcodes.js";

const executedBySuite = new Set();

/** Returns the line number and the captured groups of each match. */
function matchesByLine(text, pattern) {
  return text
    .split("\n")
    .flatMap((line, i) => Array.from(line.matchAll(pattern), (match) => [i + 1, ...match.slice(1)]));
}

test.each(suiteScripts)("%s", async (_, text) => {
  const project = suiteProject(text);
  const { diagnostics, ok } = await project.build();
  const expected = matchesByLine(text, /\/\/ (error|warning) ([\w-]+): (.*?)(?= \/\/|$)/g);
  const reported = diagnostics.map((d) => [
    d.line,
    d.severity,
    d.code,
    [d, ...d.notes].map(({ message }) => message).join("; "),
  ]);
  expect(reported).toEqual(
    expected.map(([line, severity, code, words]) => [line, severity, code, expect.stringContaining(words)]),
  );
  const lines = matchesByLine(text, /\/\/ expect: ?(.*?)(?= \/\/|$)/g).map(([, line]) => line);
  const failures = matchesByLine(text, /\/\/ fails: (.*)/g).map(([line, words]) => [
    line,
    expect.stringContaining(words),
  ]);
  expect(expected.length + lines.length + failures.length).toBeGreaterThan(0);
  if (!ok) return;

  const content = await project.load();
  const { ticks, limits } = runOptionsOf(text);
  const runAndCheck = ({ isRestored }) => {
    const tasks = [];
    const options = { host: hostWith(tasks), limits };
    const worlds = [recording(content, options)];
    worlds[0].world.spawn("main", { id: "main" });
    for (let tick = 0; tick < ticks; tick += 1) {
      if (isRestored) {
        tasks.length = 0;
        worlds.push(recording(content, { ...options, saved: throughJson(worlds.at(-1).world.save()) }));
      }
      for (const finish of tasks.splice(0)) finish();
      worlds.at(-1).world.update(1);
    }
    expect(worlds.flatMap(({ errors }) => errors.map(({ line, message }) => [line, message]))).toEqual(failures);
    expect(worlds.flatMap(({ printed }) => printed)).toEqual(lines);
    expect(worlds.flatMap(({ world }) => world.lost)).toEqual([]);
  };
  const runInOneWorld = () => runAndCheck({ isRestored: false });
  // Scripts that fail do not count towards coverage: an instruction that only ever faults has shown no right value.
  if (failures.length > 0) runInOneWorld();
  else for (const op of executedOpcodes(content, "main", runInOneWorld)) executedBySuite.add(op);
  // The script must do the same when each update runs in a new world, restored from a save of the one before.
  runAndCheck({ isRestored: true });
});

test("the suite executes every instruction", () => {
  expect(Object.keys(Op).filter((name) => !executedBySuite.has(Op[name]))).toEqual([]);
});

test("an instruction that is compiled but jumped over does not count as executed", async () => {
  const content = await baked({ main: "Function F(Bool b, Number n): Number { if (b) { n = -n } return n }" });
  const namesFor = (b) => {
    const run = () => recording(content).world.spawn("main").send("F", { b, n: 1 });
    return Array.from(executedOpcodes(content, "main", run), (op) => OPCODE_NAMES[op]);
  };
  expect(namesFor(false)).toEqual(["JumpUnless", "Move", "Return"]);
  expect(namesFor(true)).toEqual(["JumpUnless", "Negate", "Move", "Return"]);
});

test("the suite mentions every built-in and limit", () => {
  const all = suiteScripts.map(([, text]) => text).join("\n");
  const names = [...BUILT_INS.keys(), ...BUILT_IN_VALUES.keys(), ...Object.keys(DEFAULT_LIMITS)];
  expect(names.filter((name) => !new RegExp(`\\b${name}\\b`).test(all))).toEqual([]);
});
