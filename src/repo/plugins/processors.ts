// Reads the `processors` of bake.json, and checks the places that name them. No processor's code runs here: a build
// loads one only when it has a file to process.
import { error, type RangeOrFile, type Report, warning } from "../../diagnostics/diagnostic.js";
import { didYouMean, quote } from "../../diagnostics/phrases.js";
import type { Members } from "../../runtime/format/data/members.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import type { Path } from "../../runtime/format/data/paths.js";
import { isProcessing, PROCESS_KEYWORD } from "../../schema/finish/processing.js";
import { inPlaceSubschemasOf, reachable, type SchemaNode } from "../../schema/node.js";
import type { ProjectFile } from "../project-file.js";
import type { PluginCode } from "./code.js";

const DEFAULT_TIMEOUT_SECONDS = 60;

export interface DeclaredProcessor {
  readonly name: string;
  /** The module's path in the project. */
  readonly file: string;
  readonly code: PluginCode;
  /** Whether one run gets all the files that share options and a package. */
  readonly together: boolean;
  /** How many seconds one run may take. */
  readonly timeout: number;
  /** Returns where bake.json names the module. */
  readonly range: () => RangeOrFile;
}

export function declareProcessors(
  file: ProjectFile,
  findCode: (written: string) => [path: string, code: PluginCode],
  report: Report,
): Map<string, DeclaredProcessor> {
  const processors = new Map<string, DeclaredProcessor>();
  for (const [name, given] of Object.entries(file.processors)) {
    const options = typeof given === "string" ? { module: given } : given;
    const { module, together = false, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
    const at: Path = typeof given === "string" ? [] : ["module"];
    const range = () => file.rangeOf("processors", name, ...at);
    const [path, code] = findCode(module);
    if (code.files.length === 0) report(error("plugin", range(), `${path} does not exist`));
    processors.set(name, { name, file: path, code, together, timeout, range });
  }
  for (const [target, { processors: overrides = {} }] of Object.entries(file.targets)) {
    for (const name of Object.keys(overrides).filter((each) => !processors.has(each)))
      report(unknownProcessor("bad-project", file.rangeOf("targets", target, "processors", name), name, file));
  }
  return processors;
}

/** Returns the options that a target gives a processor, in place of those in schemas. */
export function targetOptionsFor({ targets }: ProjectFile, target: string | undefined, processor: string): Members {
  const overrides = (target !== undefined && targets[target]?.processors) || {};
  return (Object.hasOwn(overrides, processor) && overrides[processor]) || {};
}

/** Checks a schema's `x-process`. A mistake in one would otherwise ship a file as it is. */
export function checkProcessing(nodes: readonly SchemaNode[], file: ProjectFile, report: Report): void {
  // In a project without processors, the schema may have a keyword of its own by this name or a similar one.
  const hasProcessors = Object.keys(file.processors).length > 0;
  let withFiles: Set<SchemaNode> | undefined;
  for (const node of nodes) {
    const value = node.keywords[PROCESS_KEYWORD];
    if (value === undefined) {
      if (hasProcessors && namesFile(node)) warnIfMisspelt(node, report);
      continue;
    }
    withFiles ??= nodesBesideFiles(nodes);
    const fail = (message: string, hint: string) =>
      report(error("bad-schema", node.rangeOf(PROCESS_KEYWORD), `"${PROCESS_KEYWORD}" ${message}`, hint));
    if (!hasProcessors && !(isProcessing(value) && withFiles.has(node))) continue;
    if (!isProcessing(value)) fail("must be an object that names a processor", 'write { "use": "name" }');
    else if (!withFiles.has(node)) fail("has no file to act on here", 'put it beside "x-file"');
    else if (!Object.hasOwn(file.processors, value.use))
      report(unknownProcessor("bad-schema", node.rangeOf(PROCESS_KEYWORD, "use"), value.use, file));
  }
}

function unknownProcessor(code: "bad-schema" | "bad-project", range: RangeOrFile, name: string, file: ProjectFile) {
  const hint = didYouMean(name, nearestNames(name, Object.keys(file.processors))[0]);
  return error(code, range, `bake.json has no processor called ${quote(name)}`, hint);
}

function namesFile({ keywords }: SchemaNode): boolean {
  return keywords["x-file"] !== undefined;
}

function warnIfMisspelt(node: SchemaNode, report: Report): void {
  const [name] = nearestNames(PROCESS_KEYWORD, Object.keys(node.keywords), 1, 3);
  if (name === undefined || !isProcessing(node.keywords[name])) return;
  const message = `${quote(name)} is no keyword, so it does nothing`;
  report(warning("unknown-keyword", node.rangeOf(name), message, `did you mean "${PROCESS_KEYWORD}"?`));
}

/** Returns the nodes that may apply to the same value as an `x-file` does. */
function nodesBesideFiles(nodes: readonly SchemaNode[]): Set<SchemaNode> {
  // A field may be declared again, as in a `then`, so schemas of one field's name count as one place.
  const byField = new Map<string, SchemaNode[]>();
  for (const [name, inner] of nodes.flatMap(({ properties }) => [...(properties ?? [])]))
    byField.set(name, [...(byField.get(name) ?? []), inner]);
  const found = new Set<SchemaNode>();
  const seen = new Set<SchemaNode>();
  const visit = (place: readonly SchemaNode[]): void => {
    const all = reachable(place, inPlaceSubschemasOf);
    if (all.some(namesFile)) for (const node of all) found.add(node);
    const inner = all.flatMap(({ items, additionalProperties }) => items ?? additionalProperties ?? []);
    if (inner.length < 2 || inner.every((node) => seen.has(node))) return;
    for (const node of inner) seen.add(node);
    visit(inner);
  };
  for (const place of [...byField.values(), ...nodes.map((node) => [node])]) visit(place);
  return found;
}
