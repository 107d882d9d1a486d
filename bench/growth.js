// Times each command and each kind of error at one size and at ten times it, in CPU time. Each is run once.
//
// A case has a `size`, and a function `at(n)` that gives the project's `files`, the `command`, its exit `status`, and
// `shows`, a text that it must print. `before` may prepare the project untimed, and `after` may check more.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "./growth/commands.js";
import { ERRORS } from "./growth/errors.js";
import { SCHEMAS } from "./growth/schemas.js";
import { BAKE, remove, row, run } from "./measure.js";
import { pluginMemory } from "./plugin-memory.js";
import { writeFiles } from "./records.js";

const REPORT_CPU = join(import.meta.dirname, "growth/report-cpu.cjs");
const GOAL = 12;
/** A command that takes longer has missed the goal by far, and is stopped. */
const MAX_MILLISECONDS = 60_000;

export async function growth(scratch, part = "") {
  if (part === "plugin") return pluginMemory(scratch);
  const all = Object.entries({ ...COMMANDS, ...ERRORS, ...SCHEMAS });
  const exact = all.filter(([name]) => name === part);
  const chosen = exact.length > 0 ? exact : all.filter(([name]) => name.includes(part));
  assert.ok(chosen.length > 0, `there is no case "${part}"; choose from ${all.map(([name]) => name).join("; ")}`);
  for (const [name, { size, at }] of chosen) {
    try {
      const [small, large] = [size, 10 * size].map((n) => cpuTimeOf(at(n), scratch));
      const shown = (n) => n.toLocaleString("en");
      row(`Growth: ${name}, ${shown(10 * size)}`, large, `bake on ${shown(size)}`, small, GOAL);
      if (large > GOAL * small) process.exitCode = 1;
    } catch (cause) {
      console.error(`${name} failed: ${cause.message}`);
      process.exitCode = 1;
    }
  }
  if (part === "") await pluginMemory(join(scratch, "plugin"));
}

function cpuTimeOf({ files, before, command, status = 0, shows, after }, scratch) {
  remove(scratch, "project");
  const folder = join(scratch, "project");
  const project = {
    write: (more) => writeFiles(folder, Object.entries(more)),
    read: (file) => readFileSync(join(folder, file), "utf8"),
    remove: (file) => remove(folder, file),
    bake: (...words) => run(folder, process.execPath, BAKE, ...words),
    git: (...words) => run(folder, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...words),
  };
  project.write(files);
  before?.(project);
  const result = spawnSync(process.execPath, ["--require", REPORT_CPU, BAKE, ...command], {
    cwd: folder,
    env: { ...process.env, FORCE_COLOR: "0" },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    maxBuffer: 2 ** 28,
    timeout: MAX_MILLISECONDS,
    killSignal: "SIGKILL",
  });
  if (result.error) throw result.error;
  // Counts are printed with commas, which the cases leave out.
  const printed = (result.stdout + result.stderr).replace(/(?<=\d),(?=\d{3})/g, "");
  assert.equal(result.status, status, `its exit status is ${result.status}:\n${printed.slice(-500)}`);
  for (const text of [shows].flat())
    assert.ok(printed.includes(text), `it did not print ${text}:\n${printed.slice(-500)}`);
  after?.(project);
  return Number(result.output[3]);
}
