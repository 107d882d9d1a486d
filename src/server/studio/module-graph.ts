// Finds the files that a widget's or a preview's module imports, at any depth. The page may read these files and no
// others, so an import that leads out of the project is refused here.
import { isAbsolute, join, posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { type ImportSpecifier, init, parse } from "es-module-lexer";
import { reasonOf } from "../../diagnostics/failure.js";
import { projectPath } from "../../files/file-system.js";
import { followLinks, followLinksAbove } from "../../files/links.js";
import type { Recorder } from "../../files/recorder.js";

const SCRIPT_NAME = /\.m?js$/i;
/** A browser imports these too, given `with { type }`. */
const DATA_NAME = /\.(json|css)$/i;
const RELATIVE_SPECIFIER = /^\.\.?\//;

export class ModuleGraph {
  /** The bytes of each file that may be served, by its path in the project. */
  readonly files = new Map<string, Uint8Array>();
  /** The first reason why a browser could not load the module. */
  error: string | undefined;
  /** What each path held when it was looked at, whether or not it could be read. */
  private readonly states = new Map<string, string>();

  private constructor(
    private readonly root: string,
    private readonly recorder: Recorder,
  ) {}

  static async read(root: string, recorder: Recorder, entry: string): Promise<ModuleGraph> {
    await init;
    const graph = new ModuleGraph(root, recorder);
    // The module loads even if a dynamic import would fail, so those are followed last, and their errors are dropped.
    const imports = { static: [{ path: entry, from: "bake.json" }], dynamic: [] };
    graph.error = graph.follow(imports.static, imports.dynamic)[0];
    graph.follow(imports.dynamic, imports.dynamic);
    return graph;
  }

  /** Whether any file differs from what the recorder last saw. */
  get isOutdated(): boolean {
    return [...this.states].some(([path, state]) => this.stateOf(path) !== state);
  }

  /** Reads the files of `queue`, which grows by their static imports. Returns the errors. */
  private follow(queue: FileImport[], dynamic: FileImport[]): string[] {
    const errors: string[] = [];
    for (const { path, from } of queue) {
      if (this.states.has(path)) continue;
      try {
        for (const { n: specifier, d: dynamicStart } of this.importsOf(path)) {
          if (specifier === undefined) continue;
          const isStatic = dynamicStart === -1;
          if (RELATIVE_SPECIFIER.test(specifier))
            (isStatic ? queue : dynamic).push({ path: resolveImport(path, specifier), from: path });
          else if (isStatic) errors.push(`${path} imports "${specifier}", but an import must start with ./ or ../`);
        }
      } catch (cause) {
        errors.push(`${from} names ${path}, but ${reasonOf(cause)}`);
      }
    }
    return errors;
  }

  /** Adds a file to the graph, and returns its imports. Throws if the file may not be served. */
  private importsOf(path: string): readonly ImportSpecifier[] {
    this.states.set(path, this.stateOf(path));
    if (!this.isInProject(path)) throw new Error("it is outside the project's folder");
    if (!SCRIPT_NAME.test(path) && !DATA_NAME.test(path))
      throw new Error("only .js, .mjs, .json and .css files can be imported");
    const bytes = this.recorder.read(path);
    if (!bytes) throw new Error("there is no such file");
    this.files.set(path, bytes);
    try {
      return SCRIPT_NAME.test(path) ? parse(new TextDecoder().decode(bytes))[0] : [];
    } catch {
      // The browser refuses the file too, and its message says what is wrong.
      return [];
    }
  }

  private stateOf(path: string): string {
    return this.isInProject(path) ? String(this.recorder.digest(path)) : "outside";
  }

  private isInProject(path: string): boolean {
    const followed = projectPath(followLinks(this.root), followLinksAbove(join(this.root, path)));
    return [path, followed].every((each) => each.split("/")[0] !== ".." && !isAbsolute(each));
  }
}

interface FileImport {
  readonly path: string;
  /** The file that names `path`. */
  readonly from: string;
}

/** A specifier is a relative URL, so it may have escapes, a query and a fragment. */
function resolveImport(importer: string, specifier: string): string {
  const [path = ""] = specifier.split(/[?#]/);
  return posix.join(posix.dirname(importer), unescapeUrl(path).replaceAll("\\", "/"));
}
