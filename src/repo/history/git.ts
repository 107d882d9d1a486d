// The project's files as a git revision has them: the working tree, under what differs. Git is only ever asked.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { Failure, reasonOf } from "../../diagnostics/failure.js";
import { quote } from "../../diagnostics/phrases.js";
import { type FileContent, NO_STAMP, projectPath } from "../files/file-system.js";
import { Overlay } from "../files/overlay.js";
import { PROJECT_FILE } from "../locate-project.js";

/** By path, the id of its blob, or undefined if the revision has no such file. */
export type Differences = ReadonlyMap<string, string | undefined>;

const LINK_OR_SUBMODULE = /^1[26]0000$/;
/** Larger ones are mostly art, which nothing may ask for. */
const PREFETCHED_BYTES = 2 ** 18;
const NOT_FETCHED = new Uint8Array();

export class Git {
  /** From bake.json up to the repository's root. */
  private readonly top: string;

  constructor(private readonly root: string) {
    this.top = this.ask(["rev-parse", "--show-cdup"], "", "bake.json is not in a git repository").toString().trim();
  }

  differences(revision: string): Differences {
    const unknown = `git has no revision ${quote(revision)}; \`git log --oneline\` lists them, and a shallow clone needs \`git fetch --unshallow\``;
    const tree = this.ask(["rev-parse", "--verify", "--end-of-options", `${revision}^{tree}`], "", unknown)
      .toString()
      .trim();
    const pathOf = (inRepository: string) => projectPath(this.root, this.top + inRepository);
    const words = (...call: string[]) =>
      this.ask(["-C", resolve(this.root, this.top), ...call])
        .toString()
        .split("\0")
        .slice(0, -1);
    const differences = new Map<string, string | undefined>(
      words("ls-files", "-z", "--others", "--exclude-standard").map((path) => [pathOf(path), undefined]),
    );
    // Unlike `git diff`, this never refreshes the index.
    const raw = words("diff-index", "-z", "--no-renames", "--no-abbrev", tree);
    for (let i = 0; i < raw.length; i += 2) {
      const [mode = "", , blob] = (raw[i] as string).slice(1).split(" ");
      if (!LINK_OR_SUBMODULE.test(mode))
        differences.set(pathOf(raw[i + 1] as string), mode === "000000" ? undefined : blob);
    }
    return differences;
  }

  blobs(ids: readonly string[], mostBytes = Number.POSITIVE_INFINITY): Map<string, Uint8Array> {
    const lines = (each: readonly string[]) => each.map((id) => `${id}\n`).join("");
    const sizes =
      ids.length === 0
        ? []
        : this.ask(["cat-file", "--batch-check"], lines(ids))
            .toString()
            .trim()
            .split("\n")
            .map((line) => line.split(" "));
    const wanted = sizes.filter(([, , size]) => Number(size) <= mostBytes);
    const all =
      wanted.length === 0 ? Buffer.of() : this.ask(["cat-file", "--batch"], lines(wanted.map(([id]) => id as string)));
    let end = -1;
    return new Map(
      wanted.map(([id, , size]) => {
        const start = all.indexOf("\n", end + 1) + 1;
        end = start + Number(size);
        return [id as string, all.subarray(start, end)];
      }),
    );
  }

  private ask(words: readonly string[], input = "", otherwise?: string): Buffer {
    const { error, status, stdout, stderr } = spawnSync("git", ["--no-optional-locks", ...words], {
      cwd: this.root,
      input,
      maxBuffer: 2 ** 31,
    });
    if (error) throw new Failure(`git cannot be run: ${reasonOf(error)}`);
    if (status !== 0) throw new Failure(otherwise ?? `git failed: ${stderr.toString().trim()}`);
    return stdout;
  }
}

export class RevisionFiles extends Overlay {
  private differences: Differences = new Map();
  private readonly fetched = new Map<string, Uint8Array>();

  constructor(
    base: Overlay["base"],
    private readonly git: Git,
  ) {
    super(base);
  }

  /** Returns the paths that may have changed. */
  show(differences: Differences): string[] {
    const changed = [...new Set([...this.differences.keys(), ...differences.keys()])];
    const needed = [...differences.values()].filter((id): id is string => !!id && !this.fetched.has(id));
    for (const [id, bytes] of this.git.blobs(needed, PREFETCHED_BYTES)) this.fetched.set(id, bytes);
    this.differences = differences;
    this.unsaved.clear();
    for (const [path, id] of differences) this.unsaved.set(path, id === undefined ? undefined : NOT_FETCHED);
    // Before the project began, it had no types.
    if (differences.has(PROJECT_FILE) && !differences.get(PROJECT_FILE))
      this.unsaved.set(PROJECT_FILE, Buffer.from("{}"));
    return changed;
  }

  override read(file: string): FileContent | undefined {
    const id = this.differences.get(file);
    if (id === undefined) return super.read(file);
    const bytes = this.fetched.get(id) ?? this.git.blobs([id]).get(id);
    return bytes && { bytes, stamp: NO_STAMP };
  }
}
