// Finds a project's own `bake`, and a Node to run it. The script is given to Node directly, because the commands that
// npm makes for Windows need a shell.
import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";

export const PROJECT_FILE = "bake.json";
const SCRIPT = "node_modules/gamebake/bin/bake.js";

/** How to start `bake`: the command's own arguments follow `args`. */
export interface BakeCommand {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** Returns the nearest folder, from `folder` upwards, that holds the file. */
export function folderWith(file: string, folder: string): string | undefined {
  if (existsSync(join(folder, file))) return folder;
  return folder === dirname(folder) ? undefined : folderWith(file, dirname(folder));
}

/** Returns the real path of the project's script, so that projects which share one get the same. Throws if it has none. */
export function findScript(root: string, configured: string | undefined): string {
  const folder = configured ? root : folderWith(SCRIPT, realpathSync(root));
  if (folder === undefined)
    throw new Error(`gamebake is not installed for ${root}. Run npm install there, or set gamebake.bakePath.`);
  const script = resolve(folder, configured || SCRIPT);
  if (!existsSync(script)) throw new Error(`The setting gamebake.bakePath names ${script}, which does not exist.`);
  return realpathSync(script);
}

/**
 * Plugins should run in the Node that builds the project, so the editor's own is used only if the PATH has none.
 * Throws if the script cannot be run, or has no language server.
 */
export async function commandFor(script: string, env = process.env): Promise<BakeCommand> {
  const installed = { command: "node", args: [script], env };
  const builtIn = { command: process.execPath, args: [script], env: { ...env, ELECTRON_RUN_AS_NODE: "1" } };
  for (const bake of [installed, builtIn]) {
    const help = await helpOf(bake);
    if (help === undefined) continue;
    if (/^\s+lsp\b/m.test(help)) return bake;
    throw new Error(`${script} is too old to have a language server. Update the project's gamebake.`);
  }
  throw new Error("Node.js cannot be found. Install it, and start the editor again.");
}

/** Returns undefined if there is no such Node. */
async function helpOf({ command, args, env }: BakeCommand): Promise<string | undefined> {
  try {
    return (await promisify(execFile)(command, [...args, "--help"], { env, windowsHide: true })).stdout;
  } catch (cause) {
    const { code, stderr = "", message } = cause as NodeJS.ErrnoException & { stderr?: string };
    if (code === "ENOENT") return undefined;
    throw new Error(`${args[0]} cannot be run: ${/^\w*Error\b.*/m.exec(stderr)?.[0] ?? message}`);
  }
}
