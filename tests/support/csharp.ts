// Runs the C# runtime for tests, on .NET and on Mono. The runtime, the console program and tests/csharp/driver are
// compiled into one assembly, so a driver sees the runtime's internals.
//
//   testOnBoth("numbers print as in JavaScript", async (platform) => {
//     expect(await ask(platform, "Numbers", [0.1, 1e21])).toEqual(["0.1", "1e+21"]); // Calls Numbers.Answer twice.
//   });
import { spawn } from "node:child_process";
import { compile, DOTNET_ENVIRONMENT, sourcesIn } from "./csharp-compiler.js";
import { TOOLS, testWith } from "./tools.ts";

const DRIVER_FOLDERS = ["runtimes/csharp/Runtime", "runtimes/csharp/cli", "tests/csharp/driver"];

/** Declares a test once for each platform. Mono needs dotnet too, whose compiler it borrows. */
export function testOnBoth(name, body) {
  testWith(["dotnet"], `${name}, on .NET`, () => body("dotnet"));
  testWith(["dotnet", "mono"], `${name}, on Mono`, () => body("mono"));
}

/** Declares one test that is given a list of the platforms, so that they share what it bakes and works out. */
export function testOnAll(name, body) {
  if (TOOLS.mono) testWith(["dotnet", "mono"], `${name}, on .NET and Mono`, () => body(["dotnet", "mono"]));
  else testOnBoth(name, (platform) => body([platform]));
}

/** The path of the driver's assembly, which is compiled if its sources have changed. */
export function driver(platform) {
  const files = DRIVER_FOLDERS.flatMap(sourcesIn);
  return compile({ ...TOOLS, platform, name: "driver", files, main: "Gamebake.Tests.Driver" });
}

/** Compiles a program that sees only what is public in the runtime and the driver, as a game does. */
export async function compileGame(platform, files) {
  return compile({ ...TOOLS, platform, name: "game", files, references: [await driver(platform)] });
}

/** Starts an assembly, for a test that talks to it while it runs. */
export function start(platform, assembly, args = []) {
  // A process that lives for a second gains nothing from compiling its hot methods a third time, with a profile.
  const env = { ...process.env, ...DOTNET_ENVIRONMENT, DOTNET_TieredPGO: "0" };
  return spawn(TOOLS[platform], [assembly, ...args], { env });
}

/** Runs an assembly to its end, and gives `{ status, stdout, stderr }`. */
export async function run(platform, assembly, args = [], input = "") {
  const child = start(platform, assembly, args);
  // A program that dies early closes its input. Its status and its errors say more than the broken pipe does.
  child.stdin.on("error", () => {}).end(input);
  const text = async (stream) => (await stream.setEncoding("utf8").toArray()).join("");
  const closed = new Promise((resolve) => child.on("close", (status, signal) => resolve(status ?? signal)));
  const [stdout, stderr, status] = await Promise.all([text(child.stdout), text(child.stderr), closed]);
  return { status, stdout, stderr };
}

/** Runs gamebake-cli. */
export async function cli(platform, ...args) {
  return run(platform, await driver(platform), ["cli", ...args]);
}

/** Sends every request to `Gamebake.Tests.<kind>.Answer` in one process, and gives the answers. Both are JSON. */
export async function ask(platform, kind, requests) {
  const input = requests.map((request) => `${JSON.stringify(request)}\n`).join("");
  const { status, stdout, stderr } = await run(platform, await driver(platform), [kind], input);
  const lines = stdout.split("\n").slice(0, -1);
  if (status !== 0) throw new Error(`${kind} ended with ${status} at request ${lines.length}:\n${stderr}`);
  return lines.map((line) => JSON.parse(line));
}

/** Asks each platform the same, and gives each one's answers. */
export const askAll = (platforms, kind, requests) => Promise.all(platforms.map((each) => ask(each, kind, requests)));
