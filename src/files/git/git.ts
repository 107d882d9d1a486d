// Asks git what `bake diff` needs to know. No command here writes the index or the working tree. Paths are absolute.
import { randomUUID } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { quote } from "../../diagnostics/phrases.js";
import { Repository } from "./repository.js";

/** How a revision differs from the working tree. */
export interface Revision {
  /** The id of the revision's tree, or undefined for the working tree itself. */
  readonly tree: string | undefined;
  /** The files that may differ, each with the id of its blob, or with undefined if the revision has no such file. */
  readonly files: ReadonlyMap<string, string | undefined>;
  /** The submodules and symbolic links that differ. What the revision has behind them is not read. */
  readonly links: ReadonlyMap<string, LinkKind>;
}

export type LinkKind = "submodule" | "symbolic link";

export interface GitFile {
  readonly path: string;
  readonly blob: string;
}

export const WORKING_TREE: Revision = { tree: undefined, files: new Map(), links: new Map() };

/** The file modes by which git marks a missing file, a symbolic link and a submodule. */
const ABSENT = "000000";
const SYMBOLIC_LINK = "120000";
const SUBMODULE = "160000";

/**
 * Options that turn the LFS filter off, since it would download the objects that it lacks and store the files that it
 * is shown. lfs.ts resolves pointers instead.
 */
const WITHOUT_LFS = ["process=", "smudge=", "clean=", "required=false"].flatMap((each) => ["-c", `filter.lfs.${each}`]);

export class Git {
  private readonly repository: Repository;

  constructor(realRoot: string) {
    this.repository = Repository.holding(realRoot);
  }

  /** Compares a revision with the working tree. Throws a `Failure` if git does not know the name. */
  revision(name: string): Revision {
    const unknown = `git has no revision ${quote(name)}; \`git log --oneline\` lists them, and a shallow clone needs \`git fetch --unshallow\``;
    const verify = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{tree}`];
    const tree = this.repository.run(verify, "", unknown).toString().trim();
    const files = new Map<string, string | undefined>();
    const links = new Map<string, LinkKind>();

    for (const entry of this.fields(["ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard"])) {
      if (entry.startsWith("? ")) {
        const path = this.absolute(entry.slice(2));
        // Git lists an untracked folder only if it is a repository of its own.
        if (entry.endsWith("/")) links.set(path, "submodule");
        else files.set(path, undefined);
        if (statsOf(path)?.isSymbolicLink()) links.set(path, "symbolic link");
      }
      // Git does not check a file that is marked assume-unchanged (h), skip-worktree (S) or both (s), so such a file
      // may differ without git saying so.
      const [, mark, blob, file] = /^([hsS]) 100\d+ (\w+) 0\t(.*)/s.exec(entry) ?? [];
      if (file && (mark === "h" || statsOf(this.absolute(file)))) files.set(this.absolute(file), blob);
    }

    // Unlike `git diff`, `diff-index` never refreshes the index. So it also lists files that were only touched.
    const raw = this.fields(["diff-index", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none", tree]);
    for (let i = 0; i < raw.length; i += 2) {
      const [mode, modeNow, blob = ""] = (raw[i] as string).slice(1).split(" ");
      const path = this.absolute(raw[i + 1] as string);
      if (mode === SYMBOLIC_LINK || mode === SUBMODULE) files.delete(path);
      else files.set(path, mode === ABSENT ? undefined : blob);
      if (mode === SYMBOLIC_LINK && this.isSameLink({ path, blob })) links.delete(path);
      else if (mode === SUBMODULE || modeNow === SUBMODULE) links.set(path, "submodule");
      else if (mode === SYMBOLIC_LINK || modeNow === SYMBOLIC_LINK) links.set(path, "symbolic link");
    }
    return { tree, files, links };
  }

  /** Returns the new path of each file that git takes to be renamed, keyed by its old path. */
  renamedFiles(from: Revision, to: Revision): Map<string, string> {
    const trees = [from.tree, to.tree].filter((tree) => tree !== undefined);
    const command = to.tree === undefined ? ["diff-index"] : ["diff-tree", "-r"];
    const raw = this.fields([...WITHOUT_LFS, ...command, "-z", "--find-renames", "--diff-filter=R", ...trees]);
    const renamed = new Map<string, string>();
    for (let i = 0; i < raw.length; i += 3)
      renamed.set(this.absolute(raw[i + 1] as string), this.absolute(raw[i + 2] as string));
    return renamed;
  }

  /** Returns what a checkout would write, after line ends and filters. Blobs over `maxBytes` are left out. */
  contents(files: readonly GitFile[], maxBytes: number): Map<GitFile, Buffer> {
    const blobs = files.map(({ blob }) => blob);
    const sizes = this.lines(["cat-file", "--batch-check=%(objectsize)"], blobs);
    const wanted = files.filter((_, i) => Number(sizes[i]) <= maxBytes);
    if (wanted.length === 0) return new Map();
    // The size in git's usual header is that before filtering, so a random header separates the files instead.
    const header = randomUUID();
    const input = wanted.map(({ blob, path }) => `${blob} ${this.relative(path).replaceAll("\n", "?")}\n`).join("");
    const output = this.repository.run([...WITHOUT_LFS, "cat-file", "--filters", `--batch=${header}`], input);
    let next = 0;
    return new Map(
      wanted.map((file) => {
        const start = next + header.length + 1;
        const found = output.indexOf(header, start);
        next = found < 0 ? output.length : found;
        return [file, output.subarray(start, next - 1)];
      }),
    );
  }

  /** Returns the files whose copy in the working tree git would store as the same blob. */
  unchanged(files: readonly GitFile[]): GitFile[] {
    const present = files.filter(({ path }) => statsOf(path)?.isFile());
    const quoted = present.map(
      ({ path }) => `"${this.relative(path).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`,
    );
    const blobs = this.lines([...WITHOUT_LFS, "hash-object", "--stdin-paths"], quoted);
    return present.filter(({ blob }, i) => blob === blobs[i]);
  }

  /** Returns the folder in which Git LFS keeps the objects that it has fetched. */
  lfsObjects(): string {
    const answer = (...args: string[]) => this.repository.run(args).toString().trim();
    const storage = answer("config", "--default", "lfs", "lfs.storage");
    return resolve(this.repository.top, answer("rev-parse", "--git-common-dir"), storage, "objects");
  }

  /** Whether the working tree has a link at `path` with the target that the blob holds. */
  private isSameLink({ path, blob }: GitFile): boolean {
    const stats = statsOf(path);
    if (!stats || stats.isDirectory()) return false;
    // Without core.symlinks, git checks a link out as a file that holds its target.
    const target = stats.isSymbolicLink() ? readlinkSync(path).replaceAll(sep, "/") : readFileSync(path, "utf8");
    return target === this.repository.run(["cat-file", "blob", blob]).toString();
  }

  /** Runs a command that was given `-z`, and returns the fields that it prints. */
  private fields(args: readonly string[]): string[] {
    return this.repository.run(args).toString().split("\0").slice(0, -1);
  }

  /** Runs a command that answers each line of its input with a line. */
  private lines(args: readonly string[], input: readonly string[]): string[] {
    if (input.length === 0) return [];
    const output = this.repository.run(args, `${input.join("\n")}\n`);
    return output.toString().split("\n");
  }

  private absolute(path: string): string {
    return resolve(this.repository.top, path);
  }

  private relative(path: string): string {
    return relative(this.repository.top, path).replaceAll(sep, "/");
  }
}

/** Returns undefined if nothing is at the path, as when a folder on the way to it has become a file. */
function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}
