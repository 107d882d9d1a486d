// Compiles C# for tests and benchmarks by calling the SDK's compiler itself, which is much quicker than `dotnet build`.
// An assembly is kept under the hash of all that went into it, so workers and later runs share it.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export const DOTNET_ENVIRONMENT = { DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1", DOTNET_CLI_TELEMETRY_OPTOUT: "1" };

/** Mono gets Unity's version of the language. .NET gets the language and the imports of a new project. */
const LANGUAGES = {
  mono: { version: "9", files: [] },
  dotnet: { version: "latest", files: [join(import.meta.dirname, "../csharp/ImplicitUsings.cs")] },
};
const OPTIONS = ["-nologo", "-noconfig", "-nostdlib", "-nullable:enable", "-optimize", "-warn:9999"];
/** The compiler's server lives too briefly to gain from optimising itself. These save a fifth of its CPU time. */
const THRIFTY_COMPILER = { DOTNET_TC_CallCounting: "0", DOTNET_TieredPGO: "0", DOTNET_gcServer: "0" };

/** The C# files below a folder of this repository. */
export function sourcesIn(folder) {
  const root = join(import.meta.dirname, "../..", folder);
  const names = fs.readdirSync(root, { recursive: true }).sort();
  return names.filter((name) => name.endsWith(".cs")).map((name) => join(root, name));
}

function newestIn(folder) {
  const versions = fs.readdirSync(folder).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  return join(folder, versions.at(-1));
}

/** Mono's own libraries stand in for Unity's, which descend from them. */
function monoLibraries(mono) {
  const folder = join(dirname(fs.realpathSync(mono)), "../lib/mono/4.5");
  return ["mscorlib", "System", "System.Core", "System.Numerics"].map((name) => join(folder, `${name}.dll`));
}

function dotnetLibraries(root) {
  const folder = newestIn(join(newestIn(join(root, "packs/Microsoft.NETCore.App.Ref")), "ref"));
  return fs.readdirSync(folder).flatMap((name) => (name.endsWith(".dll") ? [join(folder, name)] : []));
}

function runtimeConfig(root) {
  const version = basename(newestIn(join(root, "shared/Microsoft.NETCore.App")));
  return JSON.stringify({ runtimeOptions: { framework: { name: "Microsoft.NETCore.App", version } } });
}

/** Whether another process that still lives has begun the same job. If none has, this one claims it. */
function isClaimed(claim) {
  try {
    process.kill(Number(fs.readFileSync(claim, "utf8")), 0);
    return true;
  } catch {
    fs.writeFileSync(claim, String(process.pid));
    return false;
  }
}

/** Has `fill` make a folder, unless it exists. The folder appears whole, so a race only wastes work. */
async function makeOnce(folder, fill) {
  const claim = `${folder}.claim`;
  fs.mkdirSync(dirname(folder), { recursive: true });
  while (!fs.existsSync(folder) && isClaimed(claim)) await sleep(100);
  if (fs.existsSync(folder)) return;
  const draft = fs.mkdtempSync(`${folder}-`);
  try {
    await fill(draft);
    if (!fs.existsSync(folder)) fs.renameSync(draft, folder);
  } finally {
    for (const path of [draft, claim]) fs.rmSync(path, { recursive: true, force: true });
  }
}

/**
 * Compiles a program for the platform "dotnet" or "mono", and gives its path. `dotnet` and `mono` are the paths of
 * those programs, and `references` are earlier results of this function. A warning is an error.
 */
export async function compile({ dotnet, mono, platform, name, files, main, references = [] }) {
  const root = dirname(fs.realpathSync(dotnet));
  const compiler = join(newestIn(join(root, "sdk")), "Roslyn/bincore/csc.dll");
  const libraries = [...(platform === "mono" ? monoLibraries(mono) : dotnetLibraries(root)), ...references];
  const options = [...OPTIONS, "-warnaserror", "-nowarn:1591", ...libraries.map((path) => `-r:${path}`)];
  options.push(`-langversion:${LANGUAGES[platform].version}`);
  const sources = [...files, ...LANGUAGES[platform].files];
  if (main) options.push(`-main:${main}`);

  const hash = createHash("sha256").update(JSON.stringify([compiler, name, options]));
  for (const file of sources) hash.update(fs.readFileSync(file)).update("\0");
  const folder = join(tmpdir(), "gamebake-csharp", hash.digest("hex").slice(0, 24));

  await makeOnce(folder, async (draft) => {
    const outputs = [`-out:${join(draft, `${name}.dll`)}`, `-doc:${join(draft, `${name}.xml`)}`];
    const env = { ...process.env, ...DOTNET_ENVIRONMENT, ...THRIFTY_COMPILER, DOTNET_ROOT: root };
    const args = [compiler, "-shared", ...options, ...outputs, ...sources];
    await promisify(execFile)(dotnet, args, { env, maxBuffer: 1 << 26 }).catch((error) => {
      throw new Error(`C# does not compile for ${platform}:\n${(error.stdout + error.stderr).slice(0, 6000)}`);
    });
    for (const path of references) fs.copyFileSync(path, join(draft, basename(path)));
    fs.writeFileSync(join(draft, `${name}.runtimeconfig.json`), runtimeConfig(root));
  });
  return join(folder, `${name}.dll`);
}
