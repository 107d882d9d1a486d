// `bake migrate`, on unsaved copies of the files. Fields are dropped and renamed a file at a time, since one may have
// thousands of records.

import { findCatalog } from "../../analysis/find.js";
import { Failure } from "../../diagnostics/failure.js";
import { quote } from "../../diagnostics/phrases.js";
import type { WrittenValue } from "../../formats/document.js";
import { isDerived } from "../../formats/document.js";
import type { Ways } from "../../formats/edit.js";
import type { FileEntry } from "../../repo/catalog.js";
import { areSameRecords } from "../../repo/equality.js";
import type { Project } from "../../repo/project.js";
import type { Source } from "../../repo/setup.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { Patch } from "../../schema/bind/patch.js";
import { OpenFile } from "../open-file.js";
import { Refused } from "../refused.js";
import type { Transaction } from "../transaction.js";

function filesOf(project: Project, type: string): { entry: FileEntry; source: Source }[] {
  const { sources = [] } = project.setup.types.get(type) ?? {};
  return Array.from(findCatalog(project, type).entries(), (entry) => ({
    entry,
    source: sources[entry.source] as Source,
  }));
}

/** The first way of each, or else the second. */
function together(each: readonly Ways[]): Ways {
  return [0, 1].map((choice) => {
    const edits = each.flatMap((own) => own[choice] ?? own[0] ?? []);
    return [...new Map(edits.map((edit) => [`${edit.start} ${edit.end}`, edit])).values()];
  });
}

/** What a plugin made is left, and goes on being warned of. */
export function rewriteFormerNames(project: Project, transaction: Transaction): void {
  const hasAny = ({ diagnostics }: Pick<FileEntry, "diagnostics">) =>
    diagnostics.some(({ code }) => code === "former-name");
  for (const type of project.setup.types.keys()) {
    for (const { entry, source } of filesOf(project, type).filter(({ entry }) => hasAny(entry))) {
      if (!project.assets.lineage(type, true).file(entry).format) continue;
      const file = new OpenFile(transaction, source, entry.file);
      const each = file.records
        .flatMap(({ outdated }) => outdated)
        .flatMap((outdated): Ways[] => {
          const spot: WrittenValue =
            "member" in outdated
              ? { node: outdated.member.value, members: [outdated.member] }
              : { node: outdated.node, members: [] };
          if ("member" in outdated)
            return outdated.member.isDerived ? [] : [file.editor.rename(outdated.member, outdated.now)];
          return isDerived(spot) ? [] : [file.editor.setScalar(spot, outdated.now, outdated.was)];
        });
      if (each.length > 0)
        file.change(together(each), (records) => areSameRecords(records, file.records), "the new names");
    }
  }
  const { scripts } = project.assets;
  for (const { owner } of [...(scripts?.catalog.records() ?? [])].filter(hasAny)) {
    const source = scripts?.parse(owner.file).tree?.source;
    if (source) transaction.edit(source, scripts?.compile(owner.file)?.migrations ?? []);
  }
}

/** `address` is `Type.field.field`. Lists are passed through, and `*` stands for any member. */
export function dropField(project: Project, transaction: Transaction, address: string): void {
  const type = [...project.setup.types.keys()]
    .filter((name) => address.startsWith(`${name}.`))
    .sort()
    .at(-1);
  if (type === undefined)
    throw new Failure(`a field is written Type.field, and ${quote(address)} starts with no type of bake.json`);
  const path = address.slice(type.length + 1);
  let found = 0;
  for (const { entry, source } of filesOf(project, type)) {
    const { records, format } = project.assets.lineage(type).file(entry);
    const fold = (name: string) => (format?.rules.ignoresCase ? name.toLowerCase() : name);
    if (!records.some(({ value }) => holdersOf(value, path, fold).length > 0)) continue;
    const file = new OpenFile(transaction, source, entry.file);
    const holders = file.records.flatMap(({ value }) => holdersOf(value, path, fold));
    const spots = holders.map(([holder, name]) => file.sourceMap.get(holder, name) as WrittenValue);
    for (const spot of spots) file.refuseDerived(spot);
    const ways = together(spots.map((spot) => file.editor.remove(spot)));
    for (const [holder, name] of holders) delete holder[name];
    // In INI, an object of dotted names goes with its last field.
    const loosely = (records: typeof file.records) =>
      records.map((record) => ({ ...record, value: withoutEmpty(record.value) }));
    file.change(
      ways,
      (records) => areSameRecords(loosely(records), loosely(file.records)),
      `the removal of ${address}`,
    );
    found += holders.length;
  }
  if (found === 0) throw new Refused(`no source has ${address}`);
}

function holdersOf(value: unknown, path: string, fold: (name: string) => string): [Record<string, unknown>, string][] {
  if (value instanceof Patch) return value.steps.flatMap(({ operand }) => holdersOf(operand, path, fold));
  if (Array.isArray(value)) return value.flatMap((item) => holdersOf(item, path, fold));
  if (!isMembers(value)) return [];
  return Object.keys(value).flatMap((name): [Record<string, unknown>, string][] => {
    const step = path.startsWith("*.") ? "*" : name;
    if (fold(name) === fold(path)) return [[value, name]];
    return fold(path).startsWith(fold(`${step}.`)) ? holdersOf(value[name], path.slice(step.length + 1), fold) : [];
  });
}

function withoutEmpty(value: unknown): unknown {
  if (!isMembers(value) || value instanceof Patch) return value;
  const members = Object.entries(value).map(([name, member]) => [name, withoutEmpty(member)] as const);
  return Object.fromEntries(members.filter(([, member]) => !isMembers(member) || Object.keys(member).length > 0));
}
