// Reads a JSON file that configures the build, such as bake.json or a schema. The value is parsed by the fast path
// where possible, and ranges are worked out only when a diagnostic needs one.
import { type Diagnostic, isError, type Report } from "../../diagnostics/diagnostic.js";
import type { SourceRange, SourceText } from "../../diagnostics/source-text.js";
import { isGroup, type Member, type Node, repeatedName } from "../document.js";
import { decodeSource } from "../encoding.js";
import { readDocument } from "../read.js";
import { parseCleanJson } from "./fast-parse.js";
import { JSON_FORMAT } from "./format.js";
import { readJsonLazily } from "./lazy-read.js";

type Path = readonly (string | number)[];

/** These files are no source, so their errors must not hint at a source's option. */
const NEVER_LENIENT = { json: { lenient: false } };

export class JsonFile {
  private constructor(
    readonly source: SourceText,
    readonly value: unknown,
    private root?: Node,
  ) {}

  /** Returns the file, or undefined after reporting an error. */
  static read(file: string, bytes: Uint8Array, report: Report): JsonFile | undefined {
    const source = decodeSource(file, bytes, report);
    if (!source) return undefined;
    const clean = parseCleanJson(source.text);
    if (clean !== undefined) return new JsonFile(source, clean);
    const diagnostics: Diagnostic[] = [];
    const root = readDocument(source, JSON_FORMAT, (diagnostic) => diagnostics.push(diagnostic), NEVER_LENIENT);
    const value = root && plainValue(root, diagnostics);
    diagnostics.forEach(report);
    return diagnostics.some(isError) ? undefined : new JsonFile(source, value, root);
  }

  /**
   * Returns the range of the value at `path`, or of its name. A path that is not written gives its nearest ancestor.
   */
  rangeOf(path: Path, part: "value" | "name" = "value"): SourceRange {
    this.root ??= readJsonLazily(this.source);
    let node: Node | undefined = this.root;
    let range: SourceRange = node;
    for (const step of path) {
      const member: Member | undefined =
        node && isGroup(node) ? node.members.find(({ name }) => name === String(step)) : undefined;
      node = node?.kind === "list" ? node.items[Number(step)] : member?.value;
      if (!node) break;
      range = member && (part === "name" || isGroup(node)) ? member : node;
    }
    return range;
  }
}

function plainValue(node: Node, diagnostics: Diagnostic[]): unknown {
  if (node.kind === "list") return node.items.map((item) => plainValue(item, diagnostics));
  if (!isGroup(node)) return "value" in node ? node.value : node.text;
  const seen = new Map<string, Member>();
  for (const member of node.members) {
    const first = seen.get(member.name);
    if (first) diagnostics.push(repeatedName(member, first));
    else seen.set(member.name, member);
  }
  return Object.fromEntries(Array.from(seen, ([name, member]) => [name, plainValue(member.value, diagnostics)]));
}
