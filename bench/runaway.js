// `node runaway.js [fault...]` runs scripts that would hang a game or use up its memory, each in a new process, and
// prints the CPU time of the slowest frame and the peak memory. `DIST` names another bundle to measure.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BAKE, PACKAGE, run } from "./measure.js";
import { writeFiles } from "./records.js";

const SECONDS_ALLOWED = Number(process.env.SECONDS_ALLOWED ?? 30);
const onUpdate = (body) => `State S { OnUpdate() { ${body} } }`;
const SPIN = "while (true) { }";

/** Each fault has its script, how many entities the game spawns, and how many updates follow. */
const FAULTS = {
  loop100: [onUpdate(SPIN), 100, 1],
  count100: [`Number n ${onUpdate("while (true) { n += 1 }")}`, 100, 1],
  loop10000: [onUpdate(SPIN), 10_000, 1],
  spawn: [`Function F(): Number { ${SPIN} return 1 } Number n = F()`, 1000, 1],
  broadcast: [`Function Go() { ${SPIN} }`, 1000, 1],
  bomb: [onUpdate('Spawn("bomb") Spawn("bomb")'), 1, 14],
  enterBomb: ['State S { OnEnter() { Spawn("enterBomb") Spawn("enterBomb") } }', 1, 20],
  initBomb: ['Entity a = Spawn("initBomb") Entity b = Spawn("initBomb")', 1, 1],
  storm: ["Function Go() { Broadcast(Go()) }", 10_000, 1],
  handlers: [`Function W() { Wait(999) } ${onUpdate("Number i while (i < 20) { parentEntity.W() i += 1 }")}`, 5000, 40],
  deep: [`Function W(Number n) { if (n > 0) { W(n - 1) } Wait(999) } ${onUpdate("parentEntity.W(900)")}`, 500, 40],
  lists: [
    `List<Number> l Function Go() { Entity first = Find("lists#0") l = first.l
      if (l) { l[0] = 1 } while (l.count < 999999) { l.Add(.5) } }`,
    250,
    1,
  ],
  texts: [
    'String s = "x" State S { OnEnter() { Number i while (i < 19) { s += s i += 1 } s += "y" Read(s) } }',
    4000,
    1,
  ],
  pairs: [`Number n ${onUpdate("while (true) { n += 1 Lock(n) }")}`, 20, 1],
};
const NATIVES = `Native Function Lock(Number n) Until Unlock
Native Function Unlock(Number n)
Native Function Read(String text)`;

async function measure(name) {
  const dist = process.env.DIST ?? join(PACKAGE, "dist");
  const { loadContent } = await import(pathToFileURL(join(dist, "runtime-node.js")));
  const { createWorld } = await import(pathToFileURL(join(dist, "script.js")));
  const [, entities, updates] = FAULTS[name];
  let errors = 0;
  const host = { Lock() {}, Unlock() {}, Read: (_, { text }) => text.indexOf("y") };
  const world = createWorld(await loadContent("build"), { host, onError: () => (errors += 1) });
  const spawnAll = () => Array.from({ length: entities }, () => world.spawn(name));
  const frames = [spawnAll, () => world.broadcast("Go"), ...Array(updates).fill(() => world.update(1 / 60))];
  const times = frames.map((frame) => {
    const before = process.cpuUsage();
    frame();
    const { user, system } = process.cpuUsage(before);
    return Math.round((user + system) / 1000);
  });
  console.log(`${Math.max(...times)} ms, ${Math.round(process.resourceUsage().maxRSS / 1024)} MB, ${errors} errors`);
}

if (process.env.FAULT) {
  await measure(process.env.FAULT);
} else {
  const folder = mkdtempSync(join(tmpdir(), "runaway-"));
  const sources = Object.entries(FAULTS).map(([name, [text]]) => [`s/${name}.zephyr`, text]);
  writeFiles(folder, [["bake.json", { scripts: { sources: ["s/*.zephyr"] } }], ["s/host.zephyr", NATIVES], ...sources]);
  run(folder, process.execPath, BAKE, "build");
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FAULTS)) {
    const options = {
      cwd: folder,
      encoding: "utf8",
      env: { ...process.env, FAULT: name },
      timeout: SECONDS_ALLOWED * 1000,
    };
    const { stdout, stderr, error } = spawnSync(process.execPath, [import.meta.filename], options);
    console.log(`${name}: ${error ? `not done in ${SECONDS_ALLOWED} s` : stdout.trim() || stderr}`);
  }
  rmSync(folder, { recursive: true });
}
