// Plugins in a process that lasts: each new version runs as the first did, and no version keeps the process alive.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test, vi } from "vitest";
import { BAKE, oneType, TestProject } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

function start(project, ...words) {
  const child = spawn(process.execPath, [BAKE, ...words], { cwd: project.dir });
  const told = { child, lines: [], errors: "", ended: once(child, "close") };
  createInterface({ input: child.stdout }).on("line", (line) => told.lines.push(line));
  child.stderr.on("data", (text) => (told.errors += text));
  onTestFinished(() => child.kill("SIGKILL"));
  return told;
}

const PLUGINS = {
  "import.cjs": `const { name } = require("./name.cjs");
    module.exports = ({ file, readBytes, list }) =>
      ({ children: [{ name, text: readBytes(file).toString() + list("t").length }] });`,
  "transform.mjs": `await null;
    export default (record, { warning }) => {
      console.log("transformed");
      warning(record.children[0].at, { toString: () => "seen" });
      return { ...record, children: record.children.map((c) => (c.name === "hp" ? { ...c, text: "7" } : c)) };
    };`,
  "check.mjs": `export default ({ keys, get, warning }) => {
      for (const key of keys("T")) warning("T", key, "/name", get("T", key).name);
    };`,
};

test("reloaded plugins give what a new process gives, faults included", async () => {
  const sources = [{ files: "t/*", transform: "transform.mjs" }];
  const project = new TestProject({
    "bake.json": {
      types: { T: { schema: "t.json", sources } },
      importers: { ".txt": "import.cjs" },
      checks: ["check.mjs"],
    },
    "t.json": object({ hp: integer, name: string }),
    "t/a.ini": 'hp = 1\nname = " quoted "',
    "t/b.xml": '<T hp="2"><name>b</name></T>',
    "t/c.json": { name: "c" },
    "t/d.txt": "text",
    "name.cjs": 'exports.name = "name";',
    ...PLUGINS,
  });
  const watcher = start(project, "watch", "--json", "--no-live");
  const diagnostics = () => JSON.parse(watcher.lines.at(-1)).diagnostics;
  await eventually(() => expect(diagnostics()).toHaveLength(8));
  const edited = Object.entries(PLUGINS).map(([file, code]) => [file, `${code.replace("seen", "again")}\n`]);
  for (const files of [
    Object.fromEntries(edited),
    { "check.mjs": 'export default ({ get }) => {\n  get("T", "nobody");\n};' },
    { "check.mjs": "export default () => ({ name() {}, get text() { throw 1; } });" },
    { "check.mjs": 'export default ({ warning }) => warning("T", { toString: () => "a" }, "/hp", Symbol("s"));' },
    { "check.mjs": "export default ({ keys }) => keys(() => 1);" },
    { "check.mjs": 'export default () => { throw Object.assign(Error(), { message: { toString: () => "m" } }); };' },
    {
      "check.mjs": "export default () => {};",
      "import.cjs": `module.exports = ({ file, read, warning }) => {
        const at = { file, start: { valueOf: () => 1 }, end: 2, toString() {} };
        function* children() { yield { name: "name", text: read(file), at }; warning(at, "lazy"); }
        return { at, children: children() };
      };`,
    },
    { "import.cjs": 'module.exports = () => ({ children: [{ name: "name", text() {} }] });' },
    { "import.cjs": "module.exports = () => () => {};" },
    { "import.cjs": "module.exports = () => ({ items: new Set() });" },
    { "import.cjs": "module.exports = () => Array(1e5).fill().reduce((node) => ({ items: [node] }), {});" },
    { "transform.mjs": "export default () => ({ hp() {} });" },
    { "transform.mjs": "export default async () => {};" },
    { "transform.mjs": "export default (" },
  ]) {
    const copy = new TestProject().copy(project.dir, ".").remove(".bake", "build").write(files);
    const expected = JSON.parse(copy.bake("build", "--json").stdout);
    project.write(files);
    await eventually(() => expect(diagnostics()).toEqual(expected.diagnostics));
    if (expected.ok) expect(project.snapshot()).toEqual(copy.snapshot());
  }
  expect(watcher.lines).not.toContain("transformed");
});

test("a reloaded version is ended by the next, and one that exits does not end the watcher", async () => {
  const listening = {
    "x.mjs": `import { createServer } from "node:net";
      const server = createServer().listen(0, "127.0.0.1", () => console.log("port", server.address().port));
      export default (record) => record;`,
  };
  const project = oneType(object({ hp: integer }), { "a.ini": "hp = 1" }, { transform: "x.mjs" });
  const watcher = start(project.write({ "x.mjs": "export default (record) => record;" }), "watch", "--no-live");
  await eventually(() => expect(watcher.lines).toHaveLength(1));
  project.write(listening);
  const port = await eventually(() => Number(/port (\d+)/.exec(watcher.errors)[1]));
  const isListening = async () => {
    const socket = connect(port, "127.0.0.1");
    return once(socket, "connect").then(
      () => !!socket.destroy(),
      () => false,
    );
  };
  expect(await isListening()).toBe(true);
  project.write({ "x.mjs": "export default () => process.exit(1);" });
  await eventually(() => expect(watcher.errors).toContain("x.mjs failed: it exited"));
  await eventually(async () => expect(await isListening()).toBe(false));
});

const checkedProject = (code) =>
  new TestProject({
    "bake.json": { types: { T: { schema: "t.json", sources: [{ files: "t/*" }] } }, checks: ["check.mjs"] },
    "t.json": object({ hp: integer }),
    "t/a.ini": "hp = 1",
    "check.mjs": code,
  });

test("a plugin can give its standard streams to a program, before and after a reload", async () => {
  const lint = (word) => `import { execSync } from "node:child_process";
    export default () => {
      execSync("echo ${word}", { stdio: [process.stdin, process.stderr, process.stderr] });
      execSync("exit 0", { stdio: ["ignore", process.stdout, process.stdout] });
      console.error("passed ${word}");
    };`;
  const project = checkedProject(lint("first"));
  const watcher = start(project, "watch", "--no-live");
  await eventually(() => expect(watcher.errors).toMatch(/first\s+passed first/));
  project.write({ "check.mjs": lint("second") });
  await eventually(() => expect(watcher.errors).toMatch(/second\s+passed second/));
});

test("a failure that only the watcher has is not cached", async () => {
  const project = checkedProject('export default () => process.chdir(".");');
  const watcher = start(project, "watch", "--no-live");
  await eventually(() => expect(watcher.errors).toContain("check.mjs failed"));
  watcher.child.kill("SIGINT");
  await watcher.ended;
  for (const command of ["check", "build"])
    expect(JSON.parse(project.bake(command, "--json").stdout).diagnostics).toEqual([]);
});

test("a reloaded plugin that runs out of memory fails, and the watcher goes on", async () => {
  vi.stubEnv("NODE_OPTIONS", "--max-old-space-size=100");
  onTestFinished(() => vi.unstubAllEnvs());
  const project = checkedProject("export default () => {};");
  const watcher = start(project, "watch", "--no-live");
  await eventually(() => expect(watcher.lines).toHaveLength(1));
  project.write({ "check.mjs": "export default () => { const a = []; for (;;) a.push({ x: [1, 2, 3] }); };" });
  await eventually(() => expect(watcher.errors).toContain("check.mjs failed: it ran out of memory"));
  project.write({ "check.mjs": 'export default () => console.log("well again");' });
  await eventually(() => expect(watcher.errors).toContain("well again"));
});

test("a signal ends each command in a plugin's endless loop, and the next build goes ahead", async () => {
  const LOOP = 'console.log("looping"); for (;;);';
  const stops = async ([words, signal, code, ending]) => {
    const project = oneType(object({ hp: integer }), { "a.ini": "hp = 1" }, { transform: "x.mjs" });
    const isReload = words[0] === "studio";
    const command = start(project.write({ "x.mjs": isReload ? "export default (r) => r;" : code }), ...words);
    if (isReload) await eventually(() => expect(command.errors).toContain("watching"));
    if (isReload) project.write({ "x.mjs": code });
    await eventually(() => expect(command.errors).toContain("looping"));
    command.child.kill(signal);
    expect(await command.ended).toEqual(ending);
    const next = start(project.write({ "x.mjs": "export default (record) => record;" }), "build");
    expect([await next.ended, next.errors]).toEqual([[0, null], ""]);
  };
  await Promise.all(
    [
      [["build"], "SIGINT", `export default () => { ${LOOP} };`, [null, "SIGINT"]],
      [["watch", "--no-live"], "SIGINT", LOOP, [0, null]],
      [["studio", "--no-open", "--port", "0"], "SIGTERM", `export default () => { ${LOOP} };`, [0, null]],
    ].map(stops),
  );
});
