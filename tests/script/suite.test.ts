// Runs each script in suite/, beside those in project/, and holds it to its comments:
//
//   // expect: text            a line that it prints
//   // error code: words       a diagnostic on this line; so too `warning`
//   // fails: words            a run-time error on this line
//   // run: { "ticks": 3 }     updates of one second, and `limits`
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OPERANDS, Op } from "../../src/runtime/format/bytecode/opcodes.js";
import { USUAL_LIMITS } from "../../src/runtime/vm/meter.js";
import { BUILT_IN_VALUES, BUILT_INS } from "../../src/script/check/built-ins.js";
import { filesBelow, TestProject } from "../support/project.js";
import { recording, throughJson } from "../support/scripts.js";

const SUITE = join(import.meta.dirname, "suite");
const scripts = filesBelow(SUITE).map((file) => [file, readFileSync(join(SUITE, file), "utf8")]);
const opsRun = new Set();

function hostWith(tasks) {
  const health = new Map();
  return {
    Echo: (_, { text, times }) => text.repeat(times),
    Grow: (_, args) => {
      args.amount += 1;
      args.at.x += 1;
      args.tags.push("grown");
    },
    Describe: (self, args) =>
      `${self.id} ${JSON.stringify({ ...args, who: args.who?.id, weapon: args.weapon?.damage })}`,
    Best: () => "bow",
    Poke: (_, { who }) => who.send("OnHit", { damage: 1 }),
    Throw: () => {
      throw new Error("it broke");
    },
    Lie: () => "seven",
    Ask: (_, { answer }, task) => tasks.push(() => task.finish(answer)),
    Hurry: (_self, _args, task) => task.finish(),
    health: { get: ({ id }) => health.get(id) ?? 10, set: ({ id }, value) => health.set(id, value) },
    position: { get: () => ({ x: 1, y: 2 }) },
  };
}

function marks(text, pattern) {
  return text
    .split("\n")
    .flatMap((line, i) => Array.from(line.matchAll(pattern), (match) => [i + 1, ...match.slice(1)]));
}

test.each(scripts)("%s", async (_, text) => {
  const project = new TestProject({ "s/main.zephyr": text }).copy(join(import.meta.dirname, "project"), ".");
  const { diagnostics, ok } = await project.build();
  const told = marks(text, /\/\/ (error|warning) ([\w-]+): (.*?)(?= \/\/|$)/g);
  const said = diagnostics.map((d) => [
    d.line,
    d.severity,
    d.code,
    [d, ...d.notes].map(({ message }) => message).join("; "),
  ]);
  expect(said).toEqual(
    told.map(([line, severity, code, words]) => [line, severity, code, expect.stringContaining(words)]),
  );
  const lines = marks(text, /\/\/ expect: ?(.*?)(?= \/\/|$)/g).map(([, line]) => line);
  const failures = marks(text, /\/\/ fails: (.*)/g).map(([line, words]) => [line, expect.stringContaining(words)]);
  expect(told.length + lines.length + failures.length).toBeGreaterThan(0);
  if (!ok) return;

  const content = await project.load();
  const { ticks = 1, limits } = JSON.parse(/\/\/ run: (.*)/.exec(text)?.[1] ?? "{}");
  // The second time, each update is in a world restored from the one before.
  for (const isRestored of [false, true]) {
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
  }
  const main = content.get("Script", "main");
  for (const { code } of [main, ...(main.quests ?? []).map(({ script }) => script)].flatMap(
    ({ functions }) => functions,
  ))
    for (let at = 0; at < code.length; at += 1 + OPERANDS[code[at]].length) opsRun.add(code[at]);
});

test("the suite has every instruction, built-in and limit", () => {
  const all = scripts.map(([, text]) => text).join("\n");
  const names = [...BUILT_INS.keys(), ...BUILT_IN_VALUES.keys(), ...Object.keys(USUAL_LIMITS)];
  expect(names.filter((name) => !new RegExp(`\\b${name}\\b`).test(all))).toEqual([]);
  expect(Object.keys(OPERANDS).flatMap((op) => (opsRun.has(Number(op)) ? [] : Op[op]))).toEqual([]);
});
