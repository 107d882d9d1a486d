// Plays a plan on a world, and gives a log of all that happened. tests/csharp/driver/Worlds.cs does the same in C#, so
// equal logs show that the two runtimes agree.
//
// A plan is `{ limits, seed, steps }`, and a step is the name of an action in `actionsOf`, followed by its arguments. A
// build is `{ files }`, each in base64. With `bytecode` beside them, that is its only script, `main`.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import { ContentError } from "../../src/runtime/format/errors.js";
import { buildRefOf } from "../../src/runtime/loader/build-ref.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { createWorld } from "../../src/runtime/vm/index.js";
import { worldRegistryOf } from "../../src/runtime/vm/world-registry.js";
import { askRunning } from "./csharp-driver.js";
import { filesBelow } from "./project.js";
import { hostWith } from "./script-suite.js";
import { contentOf, throughJson } from "./scripts.js";

export const planOf = (steps, options = {}) => ({ limits: {}, seed: 7, ...throughJson(options), steps });

export const updates = (count) => Array.from({ length: count }, () => ["update"]);

/** Returns the entries of one kind in a log, without the word for their kind. */
export const logged = (log, kind) => log.flatMap(([each, ...rest]) => (each === kind ? rest : []));

/** Returns a function that computes its result only once, for the tests of both platforms. */
export function once(compute) {
  const results = [];
  return () => (results[0] ??= compute());
}

export function buildIn(folder) {
  const files = filesBelow(folder).map((file) => [file, readFileSync(join(folder, file), "base64")]);
  return { files: Object.fromEntries(files) };
}

export async function packed(project) {
  await project.load();
  return buildIn(project.path("build"));
}

function open({ files, bytecode }) {
  return bytecode ? contentOf(bytecode) : loadContent({ read: async (file) => Buffer.from(files[file], "base64") });
}

/** An entity becomes its id, and a packed list a plain one. */
function plain(value) {
  if (typeof value !== "object" || value === null) return value ?? null;
  if ("exists" in value) return value.id;
  if (Symbol.iterator in value) return Array.from(value, plain);
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, plain(member)]));
}

function hostOf(tasks, log) {
  const host = hostWith(tasks);
  const logging = ["Hide", "Show", "Lock", "Unlock"].map((name) => [name, (self, args) => log(name, self.id, args)]);
  const Ask = (self, args, task) => {
    task.onCancel(() => log("cancelled", self.id));
    host.Ask(self, args, task);
  };
  return { ...host, ...Object.fromEntries(logging), Ask };
}

function actionsOf({ limits, seed }, log) {
  const tasks = [];
  const host = hostOf(tasks, log);
  let [content, world, running] = [];
  const named = (id) => running.machine.population.byId.get(id);
  const start = (saved) => {
    tasks.length = 0;
    const onError = ({ entity, file, line, stack }) => log("error", entity, file, line, stack);
    const listeners = { print: (text) => log("print", text), onError, onDestroy: ({ id }) => log("destroyed", id) };
    world = createWorld(content, { host, limits, seed, saved: saved && JSON.parse(saved), ...listeners });
    [running] = worldRegistryOf(buildRefOf(content)).worlds;
    for (const { entity, kind, name, message } of world.lost) log("lost", entity, kind, name, message);
  };
  return {
    async open(build, saved) {
      content = await open(build);
      start(saved);
    },
    restore: () => start(JSON.stringify(world.save())),
    /** A live reload is the one that a live link makes. */
    async reload(build, isLive) {
      const next = await open(build);
      if (isLive) buildRefOf(content).current = buildRefOf(next).current;
      else content = next;
      log("warnings", isLive ? running.reloadIfOutdated() : world.reload(next).map(({ message }) => message));
    },
    save: () => log("saved", JSON.stringify(world.save())),
    spawn: (script, id, variables) => void world.spawn(script, { id, variables }),
    send: (id, name, args) => log("result", named(id).send(name, args)),
    broadcast: (name, args) => world.broadcast(name, args),
    get: (id, name) => log("value", named(id).get(name)),
    set: (id, name, value) => named(id).set(name, value),
    destroy: (id) => named(id).destroy(),
    restart: (name) => running.machine.callFromGame(() => running.machine.quests.restart(name)),
    language: (tag) => content.setLanguage(tag),
    quests() {
      for (const { name, sector, status, state, description, step, error } of world.quests())
        log(name, sector, status, state, description, step, error?.message);
    },
    /** The natives' tasks are finished first. */
    update() {
      for (const finish of tasks.splice(0)) finish();
      world.update(1);
    },
  };
}

const played = new Map();

/** Gives a plan's log. The tests of both platforms have the same plans, so each is played only once. */
export function play(plan) {
  const key = createHash("sha1").update(JSON.stringify(plan)).digest("hex");
  if (!played.has(key)) played.set(key, playAnew(plan));
  return played.get(key);
}

async function playAnew(plan) {
  const log = [];
  const actions = actionsOf(plan, (...entry) => void log.push(plain(entry)));
  for (const [action, ...args] of plan.steps) {
    try {
      await actions[action](...args);
    } catch (cause) {
      log.push([cause instanceof ContentError ? "refused" : "thrown", cause.message]);
      if (cause instanceof ContentError) break;
    }
  }
  return log;
}

/** `toEqual` is slow on long logs, so it is left to show a difference. */
export function expectEqualLogs(actual, expected, name) {
  if (!isDeepStrictEqual(actual, expected)) expect(actual, name).toEqual(expected);
}

/** Plays the plans in both runtimes, expects equal logs, and returns them. `names` say which plan differs. */
export async function expectAlike(platform, plans, names = []) {
  const [logs, expected] = await Promise.all([askRunning(platform, "Worlds", plans), Promise.all(plans.map(play))]);
  for (const [i, log] of logs.entries()) expectEqualLogs(log, expected[i], names[i]);
  return logs;
}
