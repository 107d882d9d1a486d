// Finds where data files set a script's variable, in objects whose schema has `x-variables-of`. Which script a written
// name belongs to is known only after inheritance, and one name in a template may serve several scripts.
import { positionOf } from "../../../diagnostics/diagnostic.js";
import { formatPosition } from "../../../diagnostics/print.js";
import type { SourceRange } from "../../../diagnostics/source-text.js";
import { isDerived } from "../../../formats/document.js";
import type { Catalog } from "../../../repo/catalog.js";
import type { RecordEntry } from "../../../repo/catalog-entries.js";
import type { Project } from "../../../repo/project.js";
import { SCRIPT_TYPE } from "../../../runtime/format/bytecode/bytecode.js";
import { childOf, type Path } from "../../../runtime/format/data/paths.js";
import { Patch } from "../../../schema/bind/patch.js";
import type { TracedValue } from "../../../schema/bind/source-map.js";
import type { Shape } from "../../../schema/shape/shape.js";
import type { Occurrence } from "./checked-script.js";
import { scriptsOf } from "./search.js";
import { scriptNamedAt, visitObjects } from "./variable-objects.js";

export interface VariableSettings {
  /** The variable's name, wherever data sets it. */
  readonly ranges: readonly SourceRange[];
  /** Returns why writing another name in those ranges would not be right, or undefined if it would. */
  whyNotRenamed(name: string): string | undefined;
}

/** `occurrences` are those of one top-level variable, or of several scripts' variables of one name. */
export function variableSettings(project: Project, occurrences: readonly Occurrence[]): VariableSettings {
  const { catalog } = scriptsOf(project);
  const declared = occurrences.filter(({ declaration, unit }) => declaration && !unit.quest);
  const keys = declared.flatMap(({ script }) => catalog.filesOf(0).get(script.source.file)?.records[0]?.key ?? []);
  const finder = new SettingFinder(project, new Set(keys), declared[0]?.word.text ?? "");
  for (const [type, { schema }] of project.setup.types)
    if (schema?.setsVariables && keys.length > 0) finder.search(type);
  return finder;
}

/** One place where the variable's name is written, in any letter case. */
interface WrittenName {
  readonly range: SourceRange;
  readonly canBeEdited: boolean;
  /** The keys of the scripts that get it. Undefined stands for a value that is no script's variable. */
  readonly scripts: Set<string | undefined>;
  /** Whether it is in a record from which a user of one of the scripts takes values. */
  isInherited: boolean;
}

class SettingFinder implements VariableSettings {
  private readonly written = new Map<string, WrittenName>();
  /** The shapes of the objects that set the scripts' variables, and the other names that those objects have. */
  private readonly shapes = new Set<Shape>();
  private readonly otherNames = new Set<string>();
  private readonly obstacles: string[] = [];

  constructor(
    private readonly project: Project,
    private readonly keys: ReadonlySet<string>,
    private readonly name: string,
  ) {}

  get ranges(): SourceRange[] {
    return this.settings.flatMap(({ range }) => {
      const { source, start, end, repeatedAt } = range;
      const offset = Math.max(0, offsetOf(this.name, range));
      const starts = repeatedAt === undefined ? [start] : [start, repeatedAt];
      return starts.map((at) => source.range(at + offset, at + Math.min(offset + this.name.length, end - start)));
    });
  }

  whyNotRenamed(name: string): string | undefined {
    const at = ({ range }: WrittenName) => formatPosition(positionOf(range));
    for (const setting of this.settings) {
      if (!setting.canBeEdited) return `${at(setting)} sets ${this.name}, and must be changed by hand`;
      if ([...setting.scripts].some((key) => !this.keys.has(key as string)))
        return `${at(setting)} sets ${this.name} for this script, and for something else too`;
    }
    const unowned = [...this.written.values()].find(({ scripts, isInherited }) => isInherited && scripts.size === 0);
    if (unowned) return `${at(unowned)} may set ${this.name}, but does not say of which script`;
    const isStated = (shape: Shape, each: string) =>
      shape.object?.fields.has(each) || childOf(shape.keyword("default"), each) !== undefined;
    const stated = [this.name, name].find((each) => [...this.shapes].some((shape) => isStated(shape, each)));
    if (stated) return `a schema names the variable ${stated} too, so this is done by hand`;
    const twin = [...this.otherNames].find((each) => isAlike(each, name));
    return this.obstacles[0] ?? (twin && `data files already set ${twin} for this script`);
  }

  search(type: string): void {
    const { assets, catalogs } = this.project;
    const catalog = catalogs.get(type) as Catalog;
    const kind = assets.kindOf(type);
    const [hiding] = kind.errorsHidingUses(assets, catalog, SCRIPT_TYPE, new Set([this.name]));
    if (hiding) this.obstacles.push(`${hiding.file} has an error, and may set ${this.name}; mend it first`);
    // A place may also serve the other records of its file, as a column's heading does, and all that inherit from it.
    const writers = new Set<RecordEntry>();
    const users = kind.possibleUsers(assets, catalog, SCRIPT_TYPE, this.keys).map((entry) => catalog.baseOf(entry));
    for (const user of users) for (const writer of this.trace(type, user)) writers.add(writer);
    const related = new Set([...new Set(Array.from(writers, ({ owner }) => owner))].flatMap(({ records }) => records));
    for (const entry of related)
      for (const other of [catalog.baseOf(entry), ...catalog.names.childrenOf(entry)]) related.add(other);
    for (const user of users) related.delete(user);
    for (const entry of related) if (catalog.baseOf(entry) === entry) this.trace(type, entry);
  }

  private get settings(): WrittenName[] {
    return [...this.written.values()].filter(({ scripts }) => [...scripts].some((key) => this.keys.has(key as string)));
  }

  /** Notes which script gets each name that a record or its ancestors write. Returns those of them that write one. */
  private trace(type: string, entry: RecordEntry): RecordEntry[] {
    const { assets, catalogs } = this.project;
    const catalog = catalogs.get(type) as Catalog;
    const resolver = assets.resolverOf(type, true);
    const { shape } = resolver.type;
    const asset = assets.withPositions(type, entry);
    const value = asset?.checked?.value ?? asset?.value ?? resolver.record(entry)?.value;
    const scriptAt = (root: unknown, path: Path) => scriptNamedAt(this.project, type, root, path);
    let isUser = false;
    visitObjects(value, shape, [], (object, inner, _, scriptPath) => {
      if (!scriptPath || !this.keys.has(scriptAt(value, scriptPath) as string)) return;
      isUser = true;
      this.shapes.add(inner);
      for (const name of Object.keys(object)) if (!this.isVariable(name)) this.otherNames.add(name);
    });

    const lineage = new Set([entry]);
    for (const each of lineage)
      for (const next of [...catalog.names.parentsOf(each), ...resolver.layersOf(each)]) lineage.add(next);
    const writers = [...lineage].filter((writer) => {
      const own = resolver.record(writer)?.value;
      const canBeEdited =
        !!resolver.file(writer.owner).format && !resolver.type.sources[writer.owner.source]?.options.external;
      let isWriter = false;
      visitObjects(own, shape, [], (object, _, path, scriptPath) => {
        // An item may have another index after inheritance, so only its own field can tell its script here.
        const isInList = path.some((step) => typeof step === "number");
        const script = scriptPath && scriptAt(isInList ? own : value, scriptPath);
        for (const place of this.placesIn(object, canBeEdited)) {
          isWriter = true;
          place.isInherited ||= isUser && !!scriptPath;
          if (script !== undefined || !scriptPath) place.scripts.add(script);
        }
      });
      return isWriter;
    });
    visitObjects(asset?.value, shape, [], (object, _, __, scriptPath) => {
      const script = scriptPath && scriptAt(value, scriptPath);
      if (script !== undefined) for (const place of this.placesIn(object, false)) place.scripts.add(script);
    });
    return writers;
  }

  /** Some formats match a name in any letter case, unless a script has a variable that is spelt just so. */
  private isVariable(name: string): boolean {
    if (name === this.name || !isAlike(name, this.name)) return name === this.name;
    const { catalog } = scriptsOf(this.project);
    const variablesOf = (key: string) => catalog.get(key)?.owner.script?.declarations.variables ?? [];
    return ![...this.keys].some((key) => variablesOf(key).some((each) => each.name === name));
  }

  private placesIn(object: object, canBeEdited: boolean): WrittenName[] {
    const traces = Object.entries(object).flatMap(([name, member]): TracedValue[] => {
      if (!this.isVariable(name)) return [];
      const traced = this.project.assets.sourceMap.get(object, name);
      return [...(traced ? [traced] : []), ...(member instanceof Patch ? member.steps.map((step) => step.traced) : [])];
    });
    return traces.flatMap((traced) =>
      [...traced.members, ...(traced.overridden ?? [])].map((range) => {
        const { source, start } = range;
        const id = `${start} ${source.file} ${source.cellAt(start)?.sheet}`;
        const isLiteral = !isDerived(traced) && !source.cellAt(start) && offsetOf(this.name, range) >= 0;
        const place = this.written.get(id) ?? {
          range,
          canBeEdited: canBeEdited && isLiteral,
          scripts: new Set(),
          isInherited: false,
        };
        this.written.set(id, place);
        return place;
      }),
    );
  }
}

function isAlike(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Returns where a name starts in a member's range, which may have quotes around it, or -1 if it is spelt otherwise. */
function offsetOf(name: string, { source, start, end }: SourceRange): number {
  const [, quote = "", written = ""] = /^(["']?)(.*)\1$/s.exec(source.text.slice(start, end)) ?? [];
  return isAlike(written, name) ? quote.length : -1;
}
