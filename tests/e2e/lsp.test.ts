// `bake lsp` as a process: what reaches its standard output, its plugins, and how it ends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { createProtocolConnection } from "vscode-languageserver/node";
import { eventually, TestEditor } from "../support/editor.js";
import { BAKE, oneType } from "../support/project.js";
import { integer, object } from "../support/schemas.js";

const check = (body) => `import { execSync } from "node:child_process";
import { writeSync } from "node:fs";
export default (project) => {
  console.log("logged");
  writeSync(1, "written\\n");
  execSync("echo started", { stdio: "inherit" });
  ${body}
};`;

async function started(plugin) {
  const project = oneType(object({ hp: integer }), { "a.ini": "hp = 1" });
  project.write({
    "bake.json": { ...JSON.parse(project.read("bake.json")), checks: ["check.mjs"] },
    "check.mjs": plugin,
  });
  const child = spawn(process.execPath, [BAKE, "lsp", "--stdio"]);
  onTestFinished(() => void child.kill());
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (output[name] += chunk));
  const editor = new TestEditor(project, createProtocolConnection(child.stdout, child.stdin));
  await editor.initialize();
  return { editor, child, output };
}

test("a plugin's output stays out of the protocol, and a plugin counts as it is saved", async () => {
  const { editor, child, output } = await started(check('project.warning("T", "a", "/hp", "low");'));
  expect(await editor.faults()).toEqual(["t/a.ini:1:6 plugin!"]);
  const throwing = check('throw new Error("oops");');
  expect(await editor.type("check.mjs", throwing).faults()).toEqual(["t/a.ini:1:6 plugin!"]);
  expect(await editor.write({ "check.mjs": throwing }).faults()).toEqual(["check.mjs:1:1 plugin"]);
  await editor.connection.sendRequest("shutdown");
  editor.connection.sendNotification("exit");
  expect(await once(child, "close")).toEqual([0, null]);
  expect(output.stderr.match(/logged|written|started/g)).toHaveLength(6);
  expect(output.stdout).not.toMatch(/logged|written|started/);
});

test("the server ends when the editor closes its input, even in a plugin's endless loop", async () => {
  const { child, output } = await started(check("for (;;);"));
  await eventually(() => expect(output.stderr).toContain("started"));
  child.stdin.end();
  // The streams close only when the process that runs the plugin has ended too.
  expect(await once(child, "close")).toEqual([0, null]);
});
