// The scripts of one state of the project. Their declarations come from the catalog, and a script is parsed or compiled
// only when it is asked for.
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { digestOf } from "../../files/digest.js";
import type { Recorder } from "../../files/recorder.js";
import { findConflicts } from "../../formats/read.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { CompiledScript } from "../../script/compile.js";
import type { Declarations, DescribedBinding } from "../../script/declarations.js";
import { checkQuestGraph, type ProjectQuest } from "../../script/quests/quest-graph.js";
import { SymbolIndex, type SymbolQuery } from "../../script/symbol-index.js";
import type { ScriptFile } from "../../script/syntax/tree.js";
import type { Catalog } from "../catalog.js";
import type { FileEntry, ScriptFacts } from "../catalog-entries.js";
import type { ScriptSetup, Setup } from "../setup.js";
import { readText } from "../sources/read-source.js";
import { contentTypesOf } from "./content-types.js";

export interface ParsedScript {
  /** The syntax tree, or undefined if the file is unreadable or has a merge conflict. */
  readonly tree: ScriptFile | undefined;
  readonly declarations: Declarations;
  readonly diagnostics: readonly Diagnostic[];
}

export class Scripts {
  private readonly parsed = new Map<string, ParsedScript>();
  private readonly queryResults = new Map<string, string>();
  private symbolIndex: SymbolIndex | undefined;

  constructor(
    private readonly setup: Setup,
    readonly options: ScriptSetup,
    readonly catalog: Catalog,
    private readonly recorder: Recorder,
  ) {}

  /** The index of all declarations. It is built on first use, so the catalog must have every script by then. */
  get symbols(): SymbolIndex {
    const entries = () => [...this.catalog.entries()].sort((a, b) => (a.file < b.file ? -1 : 1));
    this.symbolIndex ??= new SymbolIndex(
      entries().map((entry) => factsOf(entry).declarations),
      contentTypesOf(this.setup),
    );
    return this.symbolIndex;
  }

  /** The natives and events that the scripts declare, sorted by name. */
  get bindings(): DescribedBinding[] {
    return [...this.symbols.bindings].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, each]) => each);
  }

  parse(file: string): ParsedScript {
    const parsed = this.parsed.get(file) ?? this.read(file);
    this.parsed.set(file, parsed);
    return parsed;
  }

  compile(file: string): CompiledScript | undefined {
    const { tree, diagnostics } = this.parse(file);
    return tree && this.options.compiler.compileScript(tree, this.symbols, diagnostics.some(isError));
  }

  /** Every quest, with its script. If two quests have the same name, only the first is listed. */
  get quests(): ProjectQuest[] {
    const entries = [...this.catalog.entries()].filter((entry) => factsOf(entry).quests.length > 0);
    const all = entries
      .sort((a, b) => (a.file < b.file ? -1 : 1))
      .flatMap((entry) =>
        factsOf(entry).quests.map((quest) => ({ ...quest, file: entry.file, script: entry.records[0]?.key ?? "" })),
      );
    const seen = new Set<string>();
    return all.filter(({ name }) => seen.size < seen.add(name).size);
  }

  questGraphDiagnostics(): Diagnostic[] {
    return checkQuestGraph(
      this.quests,
      (file, { start, end }) => this.parse(file).tree?.source.range(start, end) ?? file,
    );
  }

  /** Runs the queries against the current symbol index, and returns a hash of their results. */
  hashResults(queries: readonly SymbolQuery[]): string {
    const results = queries.map((query) => {
      const id = JSON.stringify(query);
      const result = this.queryResults.get(id) ?? JSON.stringify(this.symbols.answer(query) ?? null, withMembersHashed);
      this.queryResults.set(id, result);
      return result;
    });
    return digestOf(results.join()).slice(0, 16);
  }

  private read(file: string): ParsedScript {
    const { parseScript, declarationsOf } = this.options.compiler;
    const diagnostics: Diagnostic[] = [];
    const report = (diagnostic: Diagnostic) => diagnostics.push(diagnostic);
    const source = readText(file, this.recorder, report);
    if (!source) return unparsedScript(undefined, diagnostics);
    const tree = parseScript(source, report);
    const conflicts = diagnostics.some(isError) ? findConflicts(source, true) : [];
    return conflicts.length > 0
      ? unparsedScript(source, conflicts)
      : { tree, declarations: declarationsOf(tree), diagnostics };
  }
}

const digestOfMembers = oncePer((members: readonly unknown[]) => digestOf(JSON.stringify(members)));

/** Puts a digest in place of an enum's members, so that a long list is not hashed for each script that reads it. */
function withMembersHashed(name: string, value: unknown): unknown {
  return name === "members" && Array.isArray(value) ? digestOfMembers(value) : value;
}

/**
 * Stands in for a script that cannot be parsed. Any word in it may be a declaration, so none is reported as unknown.
 */
function unparsedScript(source: SourceText | undefined, diagnostics: readonly Diagnostic[]): ParsedScript {
  const skippedNames = [...new Set(source?.text.match(/[\p{L}_][\p{L}\p{N}_]*/gu))];
  return {
    tree: undefined,
    declarations: {
      bindings: [],
      variables: [],
      functions: [],
      quests: [],
      sent: [],
      sends: [],
      skippedNames,
    },
    diagnostics,
  };
}

export function factsOf(entry: FileEntry): ScriptFacts {
  return entry.script as ScriptFacts;
}
