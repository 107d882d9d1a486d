// These are the built-in steps of `bake migrate`: replacing former names, and dropping a field. Each makes one edit for
// a whole file, since a file may have thousands of records.
import { findCatalog } from "../../analysis/find.js";
import { Failure } from "../../diagnostics/failure.js";
import { quote } from "../../diagnostics/phrases.js";
import type { WrittenValue } from "../../formats/document.js";
import { isDerived } from "../../formats/document.js";
import type { EditCandidates } from "../../formats/edit.js";
import type { FileEntry } from "../../repo/catalog-entries.js";
import { areSameRecords } from "../../repo/equality.js";
import type { Project } from "../../repo/project.js";
import type { Source } from "../../repo/setup.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { Patch } from "../../schema/bind/patch.js";
import { EditError } from "../edit-error.js";
import { OpenFile } from "../open-file.js";
import { editorsFor } from "../shared-values.js";
import type { Transaction } from "../transaction.js";

/** Returns the files that a migration may change, which are those of the sources that are not external. */
function filesOf(project: Project, type: string): { entry: FileEntry; source: Source }[] {
  const { sources = [] } = project.setup.types.get(type) ?? {};
  return Array.from(findCatalog(project, type).entries(), (entry) => ({
    entry,
    source: sources[entry.source] as Source,
  })).filter(({ source }) => !source.options.external);
}

/** Combines many changes into two candidates: one with each change's first choice, and one with its second. */
function combineCandidates({ editor }: OpenFile, each: readonly EditCandidates[]): EditCandidates {
  if (editor.refusal) return [];
  return [0, 1].map((choice) => {
    const edits = each.flatMap((own) => own[choice] ?? own[0] ?? []);
    return [...new Map(edits.map((edit) => [`${edit.start} ${edit.end}`, edit])).values()];
  });
}

/** Replaces the former names of fields and enum members. A name that a plugin made stays, and keeps its warning. */
export function rewriteFormerNames(project: Project, transaction: Transaction): void {
  const hasFormerNames = ({ diagnostics }: Pick<FileEntry, "diagnostics">) =>
    diagnostics.some(({ code }) => code === "former-name");
  for (const type of project.setup.types.keys()) {
    for (const { entry, source } of filesOf(project, type).filter(({ entry }) => hasFormerNames(entry))) {
      if (!project.assets.resolverOf(type, true).file(entry).format) continue;
      const file = new OpenFile(transaction, source, entry.file);
      const uses = file.records.flatMap(({ formerNameUses }) => formerNameUses);
      const editorOf = editorsFor(
        project,
        transaction,
        file,
        uses.map((use) => ("member" in use ? use.member : use.node)),
      );
      const each = uses.flatMap((use): EditCandidates[] => {
        const written: WrittenValue =
          "member" in use ? { node: use.member.value, members: [use.member] } : { node: use.node, members: [] };
        if ("member" in use) return use.member.isDerived ? [] : [editorOf(use.member).rename(use.member, use.now)];
        return isDerived(written) ? [] : [editorOf(use.node).setScalar(written, use.now, use.was)];
      });
      if (each.length > 0)
        file.change(combineCandidates(file, each), (records) => areSameRecords(records, file.records), "the new names");
    }
  }
  const { scripts } = project.assets;
  for (const { owner } of [...(scripts?.catalog.records() ?? [])].filter(hasFormerNames)) {
    const source = scripts?.parse(owner.file).tree?.source;
    if (source) transaction.edit(source, scripts?.compile(owner.file)?.migrations ?? []);
  }
}

/**
 * Removes a field from every source. `address` is `Type.field.field`, where `*` stands for any member. A step into a
 * list applies to each item.
 */
export function dropField(project: Project, transaction: Transaction, address: string): void {
  const type = [...project.setup.types.keys()]
    .filter((name) => address.startsWith(`${name}.`))
    .sort()
    .at(-1);
  if (type === undefined)
    throw new Failure(`a field is written Type.field, and ${quote(address)} starts with no type of bake.json`);
  const path = address.slice(type.length + 1);
  let dropped = 0;
  for (const { entry, source } of filesOf(project, type)) {
    const { records, format } = project.assets.resolverOf(type).file(entry);
    const fold = (name: string) => (format?.rules.ignoresCase ? name.toLowerCase() : name);
    if (!records.some(({ value }) => holdersOf(value, path, fold).length > 0)) continue;
    const file = new OpenFile(transaction, source, entry.file);
    const holders = file.records.flatMap(({ value }) => holdersOf(value, path, fold));
    const fields = holders.map(([holder, name]) => file.sourceMap.get(holder, name) as WrittenValue);
    for (const written of fields) file.refuseDerived(written);
    const partOf = ({ node, members }: WrittenValue) => members[0] ?? node;
    const editorOf = editorsFor(project, transaction, file, fields.map(partOf));
    const candidates = combineCandidates(
      file,
      fields.map((written) => editorOf(partOf(written)).remove(written, true)),
    );
    for (const [holder, name] of holders) delete holder[name];
    // In INI, an object of dotted names vanishes with its last field, so empty objects are not compared.
    const withoutEmptyObjects = (records: typeof file.records) =>
      records.map((record) => ({ ...record, value: withoutEmpty(record.value) }));
    file.change(
      candidates,
      (records) => areSameRecords(withoutEmptyObjects(records), withoutEmptyObjects(file.records)),
      `the removal of ${address}`,
    );
    dropped += holders.length;
  }
  const but = findCatalog(project, type).external ? ", unless an external one does, and those are never changed" : "";
  if (dropped === 0) throw new EditError(`no source has ${address}${but}`);
}

/** Finds each object that has the field at the dotted `path`, together with the field's name in that object. */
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
