// Finds the git repository that holds a project, and runs git in it.
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { Failure, reasonOf } from "../../diagnostics/failure.js";

/** Git sets these variables for a hook. They are valid only in the hook's folder, and may name another repository. */
const HOOK_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"];

export class Repository {
  private constructor(
    /** The real path of the working tree's root. */
    readonly top: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Finds the repository that holds `folder`, the real path of bake.json's folder. Throws a `Failure` if none does. */
  static holding(folder: string): Repository {
    const reasons: string[] = [];
    for (const { cwd, env } of waysToFind(folder)) {
      const { status, stdout, stderr } = runGit(cwd, env, ["rev-parse", "--show-toplevel"], "");
      if (status !== 0) {
        reasons.push(stderr.toString().trim());
        continue;
      }
      const top = resolve(stdout.toString().replace(/\n$/, ""));
      const below = relative(top, folder);
      if (below.split(sep)[0] !== ".." && !isAbsolute(below)) return new Repository(top, env);
    }
    const refusal = reasons.find((reason) => !reason.includes("not a git repository (or any"));
    throw new Failure(refusal ? `git refuses the repository: ${refusal}` : "bake.json is not in a git repository");
  }

  /** Returns what git prints. `ifSilent` is the message for a failure that git gives no reason for. */
  run(args: readonly string[], input = "", ifSilent = "git failed"): Buffer {
    const { status, stdout, stderr } = runGit(this.top, this.env, args, input);
    if (status === 0) return stdout;
    const reason = stderr.toString().trim();
    throw new Failure(reason ? `git failed: ${reason}` : ifSilent);
  }
}

/**
 * Returns the folders and environments in which to ask git for the repository, best first. The search normally starts
 * from bake.json without the hook's variables, and uses them only if that finds nothing. An absolute GIT_WORK_TREE puts
 * them first, because that is how a user names a repository that is kept elsewhere.
 */
function waysToFind(folder: string): { cwd: string; env: NodeJS.ProcessEnv }[] {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.includes(name)));
  const fromProject = { cwd: folder, env };
  const { GIT_DIR, GIT_WORK_TREE = "" } = process.env;
  if (!GIT_DIR) return [fromProject];
  const named = { GIT_DIR: resolve(GIT_DIR), ...(GIT_WORK_TREE && { GIT_WORK_TREE: resolve(GIT_WORK_TREE) }) };
  const fromVariables = { cwd: process.cwd(), env: { ...env, ...named } };
  return isAbsolute(GIT_WORK_TREE) ? [fromVariables, fromProject] : [fromProject, fromVariables];
}

function runGit(cwd: string, env: NodeJS.ProcessEnv, args: readonly string[], input: string): SpawnSyncReturns<Buffer> {
  const result = spawnSync("git", ["--no-optional-locks", ...args], { cwd, env, input, maxBuffer: 2 ** 31 });
  // If git gives up before it has read its input, its own reason is better than the broken pipe.
  if (result.error && !result.status) throw new Failure(`git cannot be run: ${reasonOf(result.error)}`);
  return result;
}
