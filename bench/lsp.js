// `bake lsp` on a hundred times the files: what a keystroke and a completion cost, and its memory beside a watcher's.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";
import { BAKE, ROUNDS, race, row } from "./measure.js";
import { keyOf, pathOf, UNIT_SCHEMA, unit, writeFiles, writeOneEach } from "./records.js";
import { peakMegabytesOf, startWatcher } from "./watching.js";

const SCHEMA = {
  ...UNIT_SCHEMA,
  properties: { ...UNIT_SCHEMA.properties, id: { type: "string" }, rival: { type: "string", "x-ref": "Unit" } },
};
const FILE = pathOf(500);
const SCRIPT = "scripts/guard.zephyr";

function writeProject(folder, count) {
  const linked = (index) => ({ id: keyOf(index), rival: keyOf((index + 7) % count), ...unit(index) });
  writeOneEach(folder, count, "json", linked, SCHEMA);
  const types = { Unit: { schema: "unit.schema.json", sources: [{ files: "units/**/*.json", key: "id" }] } };
  writeFiles(folder, [
    ["bake.json", { types, scripts: { sources: ["scripts/*"] } }],
    [SCRIPT, `Unit foe = Unit("${keyOf(1)}")\n`],
  ]);
}

/** Starts a server with no cache to start from, and waits until it has read the project. */
async function startServer(folder) {
  const child = spawn(process.execPath, [BAKE, "lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  let onDiagnostics = () => {};
  connection.onNotification("textDocument/publishDiagnostics", (params) => onDiagnostics(params));
  connection.listen();
  await connection.sendRequest("initialize", { rootUri: pathToFileURL(folder).href, capabilities: {} });
  connection.sendNotification("initialized", {});
  const uriOf = (file) => pathToFileURL(join(folder, file)).href;
  const saved = (file) => readFileSync(join(folder, file), "utf8");
  let version = 0;
  const type = (file, text) =>
    connection.sendNotification("textDocument/didChange", {
      textDocument: { uri: uriOf(file), version: ++version },
      contentChanges: [{ text }],
    });
  for (const file of [FILE, SCRIPT])
    connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri: uriOf(file), languageId: "text", version, text: saved(file) },
    });
  const symbols = (query) => connection.sendRequest("workspace/symbol", { query });
  /** Takes both files back to their saved text. The answer to a request shows that the server has checked that. */
  const restore = async () => {
    for (const file of [FILE, SCRIPT]) type(file, saved(file));
    await connection.sendRequest("textDocument/hover", { textDocument: { uri: "untitled:" } });
    await sleep(20);
  };
  await restore();
  return {
    /** The time from a keystroke that makes an error to that error. */
    keystroke: (file, from, to) => ({
      before: restore,
      work: (round) =>
        new Promise((done) => {
          onDiagnostics = ({ diagnostics }) => diagnostics.length > 0 && done();
          type(file, saved(file).replace(from, to.replace("#", round)));
        }),
    }),
    /** The time from a keystroke to the completions at the ^ in `to`. */
    completion: (file, from, to) => ({
      before: restore,
      async work() {
        const marked = saved(file).replace(from, to);
        type(file, marked.replace("^", ""));
        const at = { textDocument: { uri: uriOf(file) }, position: { line: 0, character: marked.indexOf("^") } };
        const result = await connection.sendRequest("textDocument/completion", at);
        if (!result?.items.some(({ label }) => label.includes(keyOf(123)))) throw new Error("no key was offered");
      },
    }),
    symbols: { work: () => symbols("unit00012") },
    /** The command passes the protocol on to a child process, and the memory of both counts. */
    peakMegabytes: () =>
      [child.pid, readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").trim()]
        .map(peakMegabytesOf)
        .reduce((a, b) => a + b),
    async stop() {
      connection.dispose();
      child.stdin.end();
      await once(child, "exit");
    },
  };
}

const CASES = {
  "Diagnostics after a keystroke in a value": (server) => server.keystroke(FILE, '"level":', '"level":-'),
  "The same in a reference, with a suggestion": (server) => server.keystroke(FILE, '"rival":"', '"rival":"x'),
  "The same in a key that is referred to": (server) => server.keystroke(FILE, '"id":"', '"id":"#'),
  "The same where it breaks the syntax": (server) => server.keystroke(FILE, '"id":', '"id:'),
  "The same in a script": (server) => server.keystroke(SCRIPT, '("', '("x'),
  "Completion of a reference": (server) => server.completion(FILE, /"rival":"\w+/, '"rival":"unit0001^'),
};

/** `lsp:20000` takes that many assets in place of 100,000. */
export async function lsp(scratch, count = "100000") {
  const [small, large] = ["small", "large"].map((name) => join(scratch, name));
  writeProject(small, 1000);
  writeProject(large, Number(count));
  const servers = [await startServer(small), await startServer(large)];
  let serverPeak;
  try {
    // The servers start to watch all folders, and rescan them once.
    await sleep(15_000);
    const compare = async (name, contenderOf, goal) => {
      const times = await race({ small: contenderOf(servers[0]), large: contenderOf(servers[1]) }, 2 * ROUNDS + 1);
      row(
        `${name}, ${Number(count).toLocaleString("en")} files`,
        times.large,
        "the server on 1,000",
        times.small,
        goal,
      );
    };
    for (const [name, contenderOf] of Object.entries(CASES)) await compare(name, contenderOf, 3);
    await compare("Search for symbols", (server) => server.symbols);
    serverPeak = servers[1].peakMegabytes();
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
  const watcher = await startWatcher(large, 15_000);
  row("Peak memory of that server", serverPeak, "bake watch", watcher.peakMegabytes(), 1.25, "MB");
  await watcher.stop();
}
