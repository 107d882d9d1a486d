// `bake migrate --with` runs a project's own function on each record. This file calls it, and makes the smallest edits
// that give the value it returns.
import { toPlainData } from "../../analysis/origins.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { projectPath } from "../../files/file-system.js";
import { asTyped, type Node } from "../../formats/document.js";
import type { Catalog } from "../../repo/catalog.js";
import type { RecordEntry } from "../../repo/catalog-entries.js";
import { isSame } from "../../repo/equality.js";
import type { Migration } from "../../repo/plugins/api.js";
import { findPluginCode } from "../../repo/plugins/code.js";
import { Plugin } from "../../repo/plugins/plugin.js";
import type { Project } from "../../repo/project.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf, type Path, toPointer } from "../../runtime/format/data/paths.js";
import { asOperator, Patch } from "../../schema/bind/patch.js";
import type { SourceMap, TracedValue } from "../../schema/bind/source-map.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import type { ValueCommand } from "../../tree/commands.js";
import { EditError } from "../edit-error.js";
import type { Transaction } from "../transaction.js";
import { editValues } from "../value-batch.js";

export async function runMigration(project: Project, transaction: Transaction, module: string): Promise<void> {
  const { root, recorder, assets } = project;
  const file = projectPath(root, module);
  const plugin = await Plugin.load<Migration>(root, file, findPluginCode(root, file, recorder), recorder, () => file);
  const errors: Diagnostic[] = plugin.loadError ? [plugin.loadError] : [];
  const commands: (readonly [ValueCommand, RecordEntry])[] = [];
  for (const type of project.setup.types.keys()) {
    for (const entry of childrenFirst(project.catalogs.get(type) as Catalog)) {
      if (project.catalogs.get(type)?.external?.has(entry)) continue;
      const record = assets.resolverOf(type, true).record(entry);
      if (!record) continue;
      const written = () => asWritten(record.value, assets.sourceMap, record.traced);
      const given = { type, key: entry.key, isTemplate: entry.isAbstract, value: written() };
      const use = (result: unknown) =>
        commands.push(
          ...commandsBetween(`${type}:${entry.key}`, [], written(), result ?? given.value).map(
            (command) => [command, entry] as const,
          ),
        );
      plugin.run([given], use, record.keyRange, (error) => errors.push(error));
    }
  }
  if (errors.length > 0) throw new EditError(`${file} failed`, errors.slice(0, 10));
  const located = (command: ValueCommand, { message, diagnostics }: EditError) =>
    new EditError(`${command.id} ${toPointer(command.path)}: ${message}`, diagnostics);
  const [operator] = commands.find(([command]) => command.op === "set" && isOperator(command.value)) ?? [];
  if (operator) {
    const reason = "a migration can keep an operator, delete it, or put a value in its place, and cannot write one";
    throw located(operator, new EditError(reason));
  }
  editValues(project, transaction, commands, located, true);
}

function isOperator(value: unknown): boolean {
  return isMembers(value) && Object.keys(value).some((name) => name[0] === "$" && asOperator(name.slice(1)));
}

/** Orders the records so that each is edited while its parents, and the layers that it patches, are still unchanged. */
function childrenFirst(catalog: Catalog): RecordEntry[] {
  const { names } = catalog;
  const order = new Set(
    [...catalog.records()].filter(({ parents }) => parents.every((name) => names.isExternalParent(name))),
  );
  const isReady = ({ parents }: RecordEntry) =>
    parents.every((name) => names.isExternalParent(name) || order.has(names.parent(name) as RecordEntry));
  for (const record of order) for (const child of names.childrenOf(record)) if (isReady(child)) order.add(child);
  return [...order].reverse().sort((a, b) => Number(catalog.get(b.key) !== b) - Number(catalog.get(a.key) !== a));
}

/** Returns a record's value for the migration. A value that the schema can no longer read is given as its text. */
function asWritten(value: unknown, sourceMap: SourceMap, traced: TracedValue | undefined): unknown {
  const isRepeated = !!traced && traced.members.length > 1 && typeof value !== "object";
  if (isRepeated) return traced.members.map((member) => asText(member.value));
  if (value === INVALID) return traced ? asText(traced.node) : null;
  if (value instanceof Patch) return toPlainData(value);
  if (Array.isArray(value)) return value.map((item, i) => asWritten(item, sourceMap, sourceMap.get(value, i)));
  if (!isMembers(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [name, asWritten(member, sourceMap, sourceMap.get(value, name))]),
  );
}

function asText(node: Node): unknown {
  if (node.kind === "text") return node.text;
  if (node.kind === "literal") return asTyped(node);
  if (node.kind === "data") return node.value;
  if (node.kind === "list") return node.items.map(asText);
  if (node.members.length === 0) return node.text?.text ?? "";
  const members = [...new Set(node.members.map(({ name }) => name))].map((name) => {
    const all = node.members.filter((member) => member.name === name).map(({ value }) => asText(value));
    return [name, all.length > 1 ? all : all[0]];
  });
  return Object.fromEntries(node.text ? [...members, ["#text", node.text.text]] : members);
}

/** Returns the commands that turn `before` into `after`, leaving alone the members and items that are equal. */
function commandsBetween(id: string, path: Path, before: unknown, after: unknown): ValueCommand[] {
  if (isSame(before, after)) return [];
  if (after === undefined) return [{ op: "revert", id, path }];
  const areLists = Array.isArray(before) && Array.isArray(after) && before.length === after.length;
  if (!areLists && (!isMembers(before) || !isMembers(after) || isOperator(before) || isOperator(after))) {
    const set = { op: "set", id, path, value: after } as const;
    // A list may be written as several members, and all of them must go.
    const isFlattened = Array.isArray(before) && !Array.isArray(after) && typeof path.at(-1) === "string";
    return isFlattened ? [{ op: "revert", id, path }, set] : [set];
  }
  const steps = areLists
    ? [...before.keys()]
    : [...new Set([...Object.keys(after as object), ...Object.keys(before as object)])];
  return steps.flatMap((step) => commandsBetween(id, [...path, step], childOf(before, step), childOf(after, step)));
}
