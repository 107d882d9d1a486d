// The scripts' part of an update. Scripts are parsed before records are read, since records may set their variables.
// They are compiled afterwards, since they may name assets.
import { type Diagnostic, error, isError, note } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { SCRIPT_TYPE, withoutLines } from "../../runtime/format/bytecode/bytecode.js";
import { ChangedDeclarations } from "../../script/changed-declarations.js";
import type { KindUpdate, UpdateContext, UpdatePlan } from "../asset-kind.js";
import { addRecord, EMPTY, type FileEntry, type RecordEntry, type Reference } from "../catalog-entries.js";
import { keyOfPath } from "../sources/record-keys.js";
import { factsOf, type Scripts } from "./scripts.js";

export class ScriptUpdate implements KindUpdate {
  readonly filesToRead = EMPTY;
  readonly hasChangedValues = false;
  /** The keys whose files were added, removed or changed, each with the reason. */
  private readonly changedKeys = new Map<string, string>();
  private readonly changedDeclarations = new ChangedDeclarations();

  constructor(
    private readonly scripts: Scripts,
    private readonly context: UpdateContext,
    private readonly plan: UpdatePlan,
  ) {
    this.readDeclarations(plan.listed?.[0], plan.resetReason);
  }

  /** The constructor has already read the scripts, since records that are read in this step need their variables. */
  read(): void {}

  /** A script's links are checked as it is compiled. */
  checkLinks(): void {}

  private readDeclarations(listed: readonly string[] | undefined, newReason: string | undefined): void {
    const { catalog, options } = this.scripts;
    const entries = catalog.filesOf(0);
    const files = listed && new Set(listed);
    const keyOf = (file: string) => keyOfPath(options.glob, file);
    const variablesOf = (key: string) => {
      const owner = catalog.get(key)?.owner;
      const { variables, skippedNames } = owner ? factsOf(owner).declarations : { variables: null, skippedNames: null };
      return JSON.stringify([variables, skippedNames]);
    };
    const work = new Map<string, string>();
    for (const file of this.context.changes) if (entries.has(file)) work.set(file, `${file} changed`);
    for (const file of files ?? []) if (!entries.has(file)) work.set(file, newReason ?? `${file} is new`);
    for (const file of files ? entries.keys() : []) if (!files?.has(file)) work.set(file, `${file} is gone`);

    const before = new Map<string, string>();
    for (const [file, reason] of work) {
      const old = entries.get(file);
      const key = old?.records[0]?.key ?? keyOf(file);
      if (!before.has(key)) before.set(key, variablesOf(key));
      this.changedKeys.set(key, reason);
      if (old) catalog.remove(old);
      if (files && !files.has(file)) continue;
      const entry = this.entryOf(file, key);
      catalog.add(entry);
      if (old) this.changedDeclarations.add(factsOf(old).declarations, factsOf(entry).declarations);
    }
    for (const [key, was] of before) if (was !== variablesOf(key)) this.context.changedScripts.add(key);
  }

  /** Compiles each script that changed, had diagnostics, has a broken link or uses a declaration that changed. */
  finish(): void {
    const { scripts, changedKeys } = this;
    const { assets, sink } = this.context;
    for (const [key, reason] of changedKeys)
      if (!scripts.catalog.get(key)) sink.put(SCRIPT_TYPE, key, undefined, reason);
    for (const record of this.candidates()) {
      const facts = factsOf(record.owner);
      const isOutdated = () => this.mayBeOutdated(record) && scripts.hashResults(facts.queries) !== facts.resultsHash;
      const isDue =
        changedKeys.has(record.key) ||
        record.needsRecheck ||
        !assets.links.areValid(record, record.owner.file) ||
        record.references.some((each) => assets.links.isExternal(each)) ||
        isOutdated();
      if (isDue) this.compile(record, changedKeys.get(record.key) ?? "a declaration or a type that it uses changed");
    }
  }

  /** Returns the scripts that this update may have to compile. */
  private candidates(): Iterable<RecordEntry> {
    const { catalog } = this.scripts;
    const { reach } = this.context;
    if (reach.isEverywhere) return catalog.records();
    return new Set([
      ...[...this.changedKeys.keys()].flatMap((key) => catalog.recordsWithKey(key)),
      ...[...catalog.entriesWithDiagnostics].filter((entry) => "key" in entry),
      ...reach.usersIn(catalog),
      ...(this.changedDeclarations.isEmpty ? [] : [...catalog.records()].filter((each) => this.mayBeOutdated(each))),
    ]);
  }

  /** A new listing may bring other scripts, or follow a new setup, and so change the answer to any query. */
  private mayBeOutdated({ owner }: RecordEntry): boolean {
    return !!this.plan.listed || factsOf(owner).queries.some((query) => this.changedDeclarations.mayAffect(query));
  }

  private entryOf(file: string, key: string): FileEntry {
    const { declarations, diagnostics } = this.scripts.parse(file);
    const owner: FileEntry = {
      source: 0,
      file,
      records: [],
      diagnostics,
      hidesKeys: false,
      script: { declarations, queries: EMPTY, resultsHash: "", quests: EMPTY },
    };
    addRecord(owner, key, false, EMPTY);
    return owner;
  }

  private compile(record: RecordEntry, reason: string): void {
    const { scripts } = this;
    const { assets, sink } = this.context;
    const { key, owner } = record;
    const { target } = assets.setup;
    const isWanted = target?.has(SCRIPT_TYPE, owner.file) ?? true;
    const {
      bytecode: whole,
      diagnostics = [],
      keys = [],
      queries = [],
      quests = [],
      texts = [],
    } = (isWanted && scripts.compile(owner.file)) || {};
    const bytecode = whole && target?.options.release ? withoutLines(whole) : whole;
    const facts = factsOf(owner);
    facts.queries = queries;
    facts.resultsHash = scripts.hashResults(queries);
    facts.quests = quests;
    const references = keys.map(({ key, type }): Reference => [key, type]);
    const first = scripts.catalog.get(key) as RecordEntry;
    const found: Diagnostic[] = [
      ...diagnostics,
      ...keys.flatMap(
        ({ key, type, range }) => assets.links.scriptReferenceError([key, type], range, owner.file) ?? [],
      ),
    ];
    if (first !== record)
      found.push(
        error(
          "duplicate-key",
          owner.file,
          `two scripts are called ${quote(key)}`,
          note(first.owner.file, "the other is here"),
        ),
      );
    else sink.put(SCRIPT_TYPE, key, owner.diagnostics.some(isError) ? undefined : bytecode, reason);
    // A hint may name anything in the project, so a script with diagnostics is compiled again on every update.
    // So is one whose broken link is excused, for now, by a file that cannot be read.
    const hasBrokenLink = !assets.links.areValid({ references, files: EMPTY }, owner.file);
    const needsRecheck = found.length > 0 || hasBrokenLink || (isWanted && !bytecode);
    scripts.catalog.setResult(record, {
      diagnostics: found,
      references,
      files: EMPTY,
      needsRecheck,
      texts: assets.setup.texts?.textsOfScript(texts),
    });
  }
}
