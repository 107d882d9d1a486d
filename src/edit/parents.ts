// These functions write a record's parents. Parents are named by a directive, such as `$extends`, which is no field of
// the asset's value, so the commands on values cannot reach it.

import { type AssetEntry, addressOf, findCatalog, findRecord } from "../analysis/find.js";
import { quote } from "../diagnostics/phrases.js";
import { isAttribute, isGroup, type Member, type WrittenValue } from "../formats/document.js";
import type { EditCandidates, NewField } from "../formats/edit.js";
import type { Format } from "../formats/format.js";
import { formatOf } from "../formats/registry.js";
import { areSameRecords, isSame } from "../repo/equality.js";
import type { Project } from "../repo/project.js";
import type { Source } from "../repo/setup.js";
import { asKey, takeDirectives } from "../repo/sources/directives.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { childOf, toPointer } from "../runtime/format/data/paths.js";
import type { SetParentsCommand, ValueCommand } from "../tree/commands.js";
import { assignmentOf, withAssignment } from "../tree/edits.js";
import { nameForParent } from "./aliases.js";
import { Drafter } from "./drafts.js";
import { EditError } from "./edit-error.js";
import { rootField } from "./examples.js";
import { asKeyValue } from "./keys.js";
import { type OpenFile, openFileOf } from "./open-file.js";
import { PlannedChange, parentsOf } from "./open-record.js";
import { typedPath } from "./paths.js";
import type { Transaction } from "./transaction.js";

/**
 * Makes these the asset's only parents. A layer cannot have parents, so they go in the asset's own record. Given a
 * `shared` file, it writes nothing, and throws a `PlannedChange`.
 */
export function setParents(
  project: Project,
  transaction: Transaction,
  command: SetParentsCommand,
  shared?: OpenFile,
): void {
  const asset = findRecord(project, command.id);
  const { type, entry } = asset;
  const parents = command.parents
    .map((name) => name.normalize("NFC"))
    .map((name) => (entry.parents.includes(name) ? name : nameForParent(project, type, name)));
  if (command.expected && !isSame(command.expected, entry.parents))
    throw new EditError(`the parents have just been changed in ${entry.owner.file}; look at them again first`);
  if (isSame(parents, entry.parents)) return;
  const { names } = findCatalog(project, type);
  const meant = parents.map((name) => names.parent(name) ?? name);
  const repeated = parents[meant.findIndex((parent, i) => meant.indexOf(parent) < i)];
  if (repeated !== undefined) throw new EditError(`the parent ${quote(repeated)} is named twice`);
  refuseCycle(project, asset, parents);
  parentsOf(project, type, parents);

  const open = shared ?? openFileOf(project, transaction, asset);
  const record = open.records[entry.index] as SourceRecord;
  const wanted = { ...record, parents: parents.map((key) => ({ key, node: record.traced.node })) };
  const candidates = candidatesFor(project, open, record, parents);
  if (shared) throw new PlannedChange(candidates, (read) => !!read && areSameRecords([read], [wanted]));
  open.change(
    candidates,
    (records) => areSameRecords(records, open.records.with(entry.index, wanted)),
    `the parents of ${addressOf(asset)}`,
  );
}

/**
 * Returns the command that an edit of `/$extends`, or of the source's own name for it, stands for. Returns undefined
 * for an edit of any other path.
 */
export function asParentsCommand(project: Project, command: ValueCommand): SetParentsCommand | undefined {
  const { type, entry } = findRecord(project, command.id);
  const resolver = project.assets.resolverOf(type);
  const source = resolver.type.sources[entry.owner.source] as Source;
  const format = formatOf(entry.owner.file, source.options.format);
  const name = String(command.path[0]);
  if (name !== "$extends" && (!format || name !== directiveName(source, format))) return undefined;
  const isField = source.type.shape.object?.fields.has(name) || childOf(resolver.resolve(entry)?.value, name);
  if (isField && name !== source.options.extends) return undefined;

  const before = { [name]: entry.parents };
  const path = typedPath(before, command.path);
  const appends = command.op === "set" && path[1] === entry.parents.length;
  if (command.op === "unset" && !appends && childOf(entry.parents, path[1] ?? 0) === undefined)
    throw new EditError(`nothing is written at ${toPointer(path)}`);
  const after = childOf(withAssignment(before, assignmentOf(before, { ...command, path })), name);
  const parents = (after === undefined ? [] : [after].flat()).map(asKey);
  if (!parents.every((key) => key !== undefined))
    throw new EditError(`${quote(name)} must be a key, or a list of keys`);
  return { op: "setParents", id: command.id, parents };
}

/** Drafts the directive for a record that has none. In XML it is an element if the source's other records have one. */
export function parentsField(project: Project, source: Source, format: Format, parents: readonly string[]): NewField {
  const isElement = format.hasFormsFor === "values" && writesElements(project, source, format);
  const value = draftOf(source, format, parents.length > 1 ? parents : parents[0]);
  return { name: directiveName(source, format), xml: isElement ? "element" : "attribute", value, parents };
}

function directiveName({ options }: Source, format: Format): string {
  return options.extends ?? `${format.rules.directivePrefix}extends`;
}

function draftOf({ type }: Source, format: Format, value: unknown) {
  return new Drafter(format).value(value, rootField(type.shape.shapes.any));
}

function writesElements(project: Project, source: Source, format: Format): boolean {
  if (source.options.extends === undefined) return false;
  const { name } = source.type;
  for (const { file, records } of findCatalog(project, name).filesOf(source.index).values()) {
    const child = records.find(({ parents }) => parents.length > 0);
    if (!child || formatOf(file, source.options.format) !== format) continue;
    const record = project.assets.resolverOf(name, true).record(child);
    return !!record && directiveMembers(record, source, format).some((member) => !isAttribute(member));
  }
  return false;
}

/** Returns the members in which a record names its parents. INI and XML may repeat the name. */
function directiveMembers({ traced: { node } }: SourceRecord, source: Source, format: Format): Member[] {
  const rest = takeDirectives(node, source, () => {}).node;
  if (!isGroup(node) || !isGroup(rest)) return [];
  const name = directiveName(source, format).toLowerCase();
  return node.members.filter(
    (member) => member.isHeaderParent || (member.name.toLowerCase() === name && !rest.members.includes(member)),
  );
}

function candidatesFor(
  project: Project,
  open: OpenFile,
  record: SourceRecord,
  parents: readonly string[],
): EditCandidates {
  const { source, format, editor } = open;
  const members = directiveMembers(record, source, format);
  const [first] = members;
  const inHeader = editor.setHeaderParents?.(record.traced, members, parents) ?? [];
  if (!first) {
    if (record.parents.length > 0) open.refuseDerived({ node: record.parents[0]?.node ?? record.traced.node, members });
    if (parents.length === 0) return [];
    return [...inHeader, ...editor.addField([record.traced], parentsField(project, source, format, parents))];
  }
  const written: WrittenValue = { node: first.value, members };
  open.refuseDerived(written);
  if (inHeader.length > 0) return inHeader;
  const hasNumbers = record.parents.some(({ node }) => node.kind === "literal" && typeof node.value !== "string");
  const keys = parents.map((key) => asKeyValue(key, hasNumbers));
  const isList = keys.length !== 1 || first.value.kind === "list";
  const rewrites = editor.rewriteField([record.traced, written], {
    name: first.name,
    xml: isAttribute(first) ? "attribute" : "element",
    value: draftOf(source, format, isList ? keys : keys[0]),
  });
  // A DOCTYPE's default cannot be removed, and an empty list then overrides it.
  return parents.length === 0 ? [...editor.remove(written), ...rewrites] : rewrites;
}

function refuseCycle(project: Project, { type, entry }: AssetEntry, parents: readonly string[]): void {
  const { names } = findCatalog(project, type);
  // Each ancestor is mapped to the new parent through which it was reached.
  const ancestors = new Map(names.parentsOf({ parents }).map((parent) => [parent, parent]));
  for (const [ancestor, parent] of ancestors) {
    if (ancestor === entry) {
      const why = parent === entry ? "itself" : `${quote(parent.key)}, which inherits from it`;
      throw new EditError(`inheritance would go in a cycle: ${quote(entry.key)} cannot extend ${why}`);
    }
    for (const next of names.parentsOf(ancestor)) if (!ancestors.has(next)) ancestors.set(next, parent);
  }
}
