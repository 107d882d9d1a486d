// Finds the files that a source's globs match. Folders are listed through the `Recorder`, so that a file which is added
// or removed is noticed as a change.
import picomatch from "picomatch";
import { error, type Report } from "../diagnostics/diagnostic.js";
import { reasonOf } from "../diagnostics/failure.js";
import { folderOf, inFolder, projectFolder, projectPath } from "./file-system.js";
import { junkTestFor } from "./junk.js";
import type { Recorder } from "./recorder.js";

interface GlobPattern {
  /** The folders before the first wildcard. */
  readonly base: string;
  /** Tests a path that is relative to `base`. */
  readonly matches: (path: string) => boolean;
  /** Whether the glob is one file's path, with no wildcard. */
  readonly isLiteral: boolean;
  /** How many folders deep a match can be. */
  readonly depth: number;
  /** Whether the glob names a hidden folder. Otherwise the walk does not enter hidden folders. */
  readonly entersHidden: boolean;
  /** A cache of the matches in each listing. The recorder makes a new listing when a folder changes. */
  readonly matched: WeakMap<readonly string[], FolderMatches>;
}

interface FolderMatches {
  /** The matching files, as paths in the project. */
  readonly files: string[];
  /** The names of the subfolders to walk into. */
  readonly folders: string[];
}

export class Glob {
  private readonly included: GlobPattern[];
  private readonly excluded: GlobPattern[];

  constructor(root: string, globs: readonly string[]) {
    this.included = globs.filter((glob) => !glob.startsWith("!")).map((glob) => compile(root, glob));
    this.excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => compile(root, glob.slice(1)));
  }

  /** The folders before the first wildcard, for each glob that is no exclusion. */
  get bases(): string[] {
    return this.included.map(({ base }) => base);
  }

  /** Returns the base of the first glob that matches `file`, which must be one of the source's files. */
  baseOf(file: string): string {
    const { included } = this;
    return included.find((pattern) => included.length === 1 || covers(pattern, file))?.base ?? "";
  }

  covers(file: string): boolean {
    return this.included.some((pattern) => covers(pattern, file)) && !this.isExcluded(file);
  }

  /** Tells whether one of the globs is the file's own path, with no wildcard. */
  coversLiterally(file: string): boolean {
    return this.included.some((pattern) => pattern.isLiteral && covers(pattern, file));
  }

  /** Returns the matching files. A file that two globs match is listed twice. */
  files(recorder: Recorder, report: Report): string[] {
    const found: string[] = [];
    let unread = 0;
    const walk = (pattern: GlobPattern, below: string, depth: number) => {
      const folder = below === "" ? pattern.base : inFolder(pattern.base, below);
      const isNew = !recorder.seen.has(folder);
      const { files, folders } = this.matchIn(pattern, folder, below, namesIn(folder, recorder, report));
      for (const file of files) found.push(file);
      // Files in a folder that was never seen will all be read, so the thread for that can start during the walk.
      if (isNew) unread += files.length;
      recorder.readAheadFor(unread);
      if (depth < pattern.depth) for (const name of folders) walk(pattern, below + name, depth + 1);
    };
    for (const pattern of this.included) walk(pattern, "", 0);
    return found;
  }

  private matchIn(pattern: GlobPattern, folder: string, below: string, names: readonly string[]): FolderMatches {
    let matched = pattern.matched.get(names);
    if (!matched) {
      matched = { files: [], folders: [] };
      pattern.matched.set(names, matched);
      const isJunk = junkTestFor(names);
      for (const name of names) {
        if (name.endsWith("/")) {
          if (name !== "node_modules/" && (pattern.entersHidden || name[0] !== ".")) matched.folders.push(name);
        } else if (pattern.matches(below + name) && !isJunk(name)) {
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

function covers({ base, matches }: GlobPattern, file: string): boolean {
  // Leading `../` steps are dropped, so that `**/old/*` also matches sources outside the project's folder.
  return file.startsWith(inFolder(base, "")) && matches(pathBelow(base, file).replace(/^(\.\.\/)+/, ""));
}

/** Whether the pattern names a folder that holds the file. An exclusion such as `!content/old` covers all inside it. */
function coversFolderOf({ base, matches }: GlobPattern, file: string): boolean {
  return file.startsWith(inFolder(base, "")) && matches(pathBelow(base, file).split("/")[0] as string);
}

function compile(root: string, written: string): GlobPattern {
  // A backslash separates folders, unless it escapes a glob's character. Parentheses are common in folders' names, so
  // they are literal unless they follow an operator such as `@` or hold a `|`.
  const glob = written.replace(/\\(?![[\]{}()*?!|"])/g, "/").replace(/(?<![?*+@!\\])\(([^()|]*)\)/g, "\\($1\\)");
  const scanned = scan(glob);
  const literal = scanned.tail === "" ? projectPath(root, scanned.base) : undefined;
  const base = literal === undefined ? projectFolder(root, scanned.base) : folderOf(literal);
  const tail = scanned.tail.normalize("NFC");
  const name = pathBelow(base, literal ?? "").normalize("NFC");
  // A build in which no folder has changed tests no path, so the pattern is compiled at its first use.
  let regExp: RegExp | undefined;
  const test = (path: string) => {
    if (literal !== undefined) return path === name;
    regExp ??= picomatch.makeRe(tail);
    return regExp.test(path);
  };
  return {
    base,
    // A second try composes accents, which macOS decomposes, and lowers the extension, whose case Windows ignores.
    matches: (path) => test(path) || test(path.normalize("NFC").replace(/\.\w+$/, (end) => end.toLowerCase())),
    isLiteral: literal !== undefined,
    depth: tail.includes("**") ? Number.POSITIVE_INFINITY : tail.split("/").length - 1,
    entersHidden: /(^|[/{,])\.[^/]*\//.test(tail),
    matched: new WeakMap(),
  };
}

/**
 * Divides a glob at its first wildcard. picomatch takes all that follows an escaped brace as literal, so each escaped
 * character is hidden from it behind a character that no path has.
 */
function scan(glob: string): { base: string; tail: string } {
  const hidden = Array.from(glob.matchAll(/\\(.)/g), ([, letter]) => letter);
  const { base, glob: tail } = picomatch.scan(glob.replace(/\\./g, "\0"));
  return {
    base: base.replaceAll("\0", () => hidden.shift() as string),
    tail: tail.replaceAll("\0", () => `\\${hidden.shift()}`),
  };
}
