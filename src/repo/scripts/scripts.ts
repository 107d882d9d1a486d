// A project's scripts, for one state of it: what they declare, and each one compiled when it is asked for.
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { digestOf } from "../../files/digest.js";
import type { Recorder } from "../../files/recorder.js";
import { findConflicts } from "../../formats/read.js";
import { SCRIPT_TYPE } from "../../runtime/format/bytecode/bytecode.js";
import type { CompiledScript } from "../../script/compile.js";
import type { Declarations, DescribedBinding } from "../../script/declarations.js";
import { checkQuestGraph, type ProjectQuest } from "../../script/quests/quest-graph.js";
import { SymbolIndex, type SymbolQuery } from "../../script/symbol-index.js";
import type { ScriptFile } from "../../script/syntax/tree.js";
import type { Catalog, FileEntry, ScriptFacts } from "../catalog.js";
import type { ScriptSetup, Setup } from "../setup.js";
import { readText } from "../sources/read-source.js";
import { contentTypesOf } from "./content-types.js";

export interface ParsedScript {
  /** Undefined if the file cannot be read. */
  readonly tree: ScriptFile | undefined;
  readonly declarations: Declarations;
  readonly diagnostics: readonly Diagnostic[];
}

export class Scripts {
  private readonly parsed = new Map<string, ParsedScript>();
  private readonly answers = new Map<string, string>();
  private known: SymbolIndex | undefined;

  /** Returns undefined for a project without scripts. */
  static of(setup: Setup, catalogs: ReadonlyMap<string, Catalog>, recorder: Recorder): Scripts | undefined {
    const catalog = catalogs.get(SCRIPT_TYPE);
    return setup.scripts && catalog && new Scripts(setup, setup.scripts, catalog, recorder);
  }

  private constructor(
    private readonly setup: Setup,
    readonly options: ScriptSetup,
    readonly catalog: Catalog,
    private readonly recorder: Recorder,
  ) {}

  /** Only once the catalog has every file. */
  get symbols(): SymbolIndex {
    const entries = () => [...this.catalog.entries()].sort((a, b) => (a.file < b.file ? -1 : 1));
    this.known ??= new SymbolIndex(
      entries().map((entry) => factsOf(entry).declarations),
      contentTypesOf(this.setup),
    );
    return this.known;
  }

  /** By name. */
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

  /** Every quest, with its script. Of two with one name, the first. */
  get story(): ProjectQuest[] {
    const entries = [...this.catalog.entries()].filter((entry) => factsOf(entry).quests.length > 0);
    const all = entries
      .sort((a, b) => (a.file < b.file ? -1 : 1))
      .flatMap((entry) =>
        factsOf(entry).quests.map((quest) => ({ ...quest, file: entry.file, script: entry.records[0]?.key ?? "" })),
      );
    const seen = new Set<string>();
    return all.filter(({ name }) => seen.size < seen.add(name).size);
  }

  storyFaults(): Diagnostic[] {
    return checkQuestGraph(
      this.story,
      (file, { start, end }) => this.parse(file).tree?.source.range(start, end) ?? file,
    );
  }

  /** A hash of today's answers. */
  answersTo(questions: readonly SymbolQuery[]): string {
    const answers = questions.map((question) => {
      const id = JSON.stringify(question);
      const answer = this.answers.get(id) ?? JSON.stringify(this.symbols.answer(question) ?? null);
      this.answers.set(id, answer);
      return answer;
    });
    return digestOf(answers.join()).slice(0, 16);
  }

  private read(file: string): ParsedScript {
    const { parseScript, declarationsOf } = this.options.compiler;
    const diagnostics: Diagnostic[] = [];
    const report = (diagnostic: Diagnostic) => diagnostics.push(diagnostic);
    const source = readText(file, this.recorder, report);
    if (!source) return unread(undefined, diagnostics);
    const tree = parseScript(source, report);
    const conflicts = diagnostics.some(isError) ? findConflicts(source, true) : [];
    return conflicts.length > 0 ? unread(source, conflicts) : { tree, declarations: declarationsOf(tree), diagnostics };
  }
}

function unread(source: SourceText | undefined, diagnostics: readonly Diagnostic[]): ParsedScript {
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
