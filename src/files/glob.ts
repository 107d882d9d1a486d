// The files that a source's globs match, found through the recorder.
import picomatch from "picomatch";
import { error, type Report } from "../diagnostics/diagnostic.js";
import { reasonOf } from "../diagnostics/failure.js";
import { folderOf, inFolder, projectFolder, projectPath } from "./file-system.js";
import type { Recorder } from "./recorder.js";

interface Pattern {
  /** The folders before the first wildcard. */
  readonly base: string;
  /** Takes the path below `base`. */
  readonly matches: (path: string) => boolean;
  /** How many folders deep a match can be. */
  readonly depth: number;
  /** The glob names a hidden folder, so the walk must enter them. */
  readonly entersHidden: boolean;
  /** What it matched in each listing, which the recorder replaces when the folder changes. */
  readonly matched: WeakMap<readonly string[], Matched>;
}

interface Matched {
  /** Paths in the project. */ readonly files: string[];
  /** The names of those to look into. */
  readonly folders: string[];
}

/** What editors and file browsers leave beside a designer's files. Hidden files match no wildcard anyway. */
const LITTER = /^(thumbs\.db|desktop\.ini|~\$.*|.*~|#.*#)$/i;

export class Glob {
  private readonly included: Pattern[];
  private readonly excluded: Pattern[];

  constructor(root: string, globs: readonly string[]) {
    this.included = globs.filter((glob) => !glob.startsWith("!")).map((glob) => compile(root, glob));
    this.excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => compile(root, glob.slice(1)));
  }

  get bases(): string[] {
    return this.included.map(({ base }) => base);
  }

  /** The fixed folders of the first glob that matches one of the source's files. */
  baseOf(file: string): string {
    const { included } = this;
    return included.find((pattern) => included.length === 1 || covers(pattern, file))?.base ?? "";
  }

  covers(file: string): boolean {
    return this.included.some((pattern) => covers(pattern, file)) && !this.isExcluded(file);
  }

  /** A file that two globs match is given twice. */
  files(recorder: Recorder, report: Report): string[] {
    const found: string[] = [];
    let unread = 0;
    const walk = (pattern: Pattern, below: string, depth: number) => {
      const folder = below === "" ? pattern.base : inFolder(pattern.base, below);
      const isNew = !recorder.seen.has(folder);
      const { files, folders } = this.matchIn(pattern, folder, below, namesIn(folder, recorder, report));
      for (const file of files) found.push(file);
      if (isNew) unread += files.length;
      recorder.readAheadFor(unread);
      if (depth < pattern.depth) for (const name of folders) walk(pattern, below + name, depth + 1);
    };
    for (const pattern of this.included) walk(pattern, "", 0);
    return found;
  }

  private matchIn(pattern: Pattern, folder: string, below: string, names: readonly string[]): Matched {
    let matched = pattern.matched.get(names);
    if (!matched) {
      matched = { files: [], folders: [] };
      pattern.matched.set(names, matched);
      for (const name of names) {
        if (name.endsWith("/")) {
          if (name !== "node_modules/" && (pattern.entersHidden || name[0] !== ".")) matched.folders.push(name);
        } else if (pattern.matches(below + name) && !LITTER.test(name)) {
          const file = inFolder(folder, name);
          if (this.excluded.length === 0 || !this.isExcluded(file)) matched.files.push(file);
        }
      }
    }
    return matched;
  }

  private isExcluded(file: string): boolean {
    return this.excluded.some(
      (pattern) => covers(pattern, file) || (pattern.depth === 0 && coversFolderOf(pattern, file)),
    );
  }
}

function namesIn(folder: string, recorder: Recorder, report: Report): readonly string[] {
  try {
    return recorder.list(folder);
  } catch (cause) {
    report(error("unreadable", folder, `this folder cannot be read: ${reasonOf(cause)}`));
    return [];
  }
}

export function pathBelow(base: string, file: string): string {
  return file.slice(inFolder(base, "").length);
}

function covers({ base, matches }: Pattern, file: string): boolean {
  // `**/old/*` means at any depth, also for sources outside the project's folder.
  return file.startsWith(inFolder(base, "")) && matches(pathBelow(base, file).replace(/^(\.\.\/)+/, ""));
}

/** `!content/old` leaves out all that is in that folder. */
function coversFolderOf({ base, matches }: Pattern, file: string): boolean {
  return file.startsWith(inFolder(base, "")) && matches(pathBelow(base, file).split("/")[0] as string);
}

function compile(root: string, written: string): Pattern {
  // Brackets are common in folders' names, and mean something only after an operator such as `@`.
  const glob = written.replace(/\\(?![[\]{}()*?!])/g, "/").replace(/(?<![?*+@!\\])\(([^()|]*)\)/g, "\\($1\\)");
  const scanned = picomatch.scan(glob, { unescape: true });
  const literal = scanned.isGlob ? undefined : projectPath(root, scanned.base);
  const base = literal === undefined ? projectFolder(root, scanned.base) : folderOf(literal);
  const tail = picomatch.scan(glob).glob.normalize("NFC");
  const regExp = literal === undefined ? picomatch.makeRe(tail) : undefined;
  const name = pathBelow(base, literal ?? "").normalize("NFC");
  const test = (path: string) => regExp?.test(path) ?? path === name;
  return {
    base,
    // macOS decomposes accents, and Windows does not care for an extension's case.
    matches: (path) => test(path) || test(path.normalize("NFC").replace(/\.\w+$/, (end) => end.toLowerCase())),
    depth: tail.includes("**") ? Number.POSITIVE_INFINITY : tail.split("/").length - 1,
    entersHidden: /(^|[/{,])\.[^/]*\//.test(tail),
    matched: new WeakMap(),
  };
}
