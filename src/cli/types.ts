// `bake types` prints what `content.types` would give a game for the schemas as they are now.
import { unknownType } from "../analysis/find.js";
import { makePlan } from "../bake/plan.js";
import { toJson } from "../formats/json/write.js";
import type { VersionedName } from "../runtime/format/model.js";
import { reflect, type TypeInfo } from "../runtime/loader/evolution/reflection.js";
import { openWorkspace } from "./open-workspace.js";
import { type CommonFlags, warnOfErrors } from "./report.js";
import { EXIT, print } from "./terminal.js";

export async function types({ folder, json }: CommonFlags, only?: string): Promise<number> {
  const { project } = await openWorkspace(folder);
  warnOfErrors(project.setup.diagnostics);
  const all = reflect(makePlan(project.setup, project.recorder).model);
  if (only !== undefined && !Object.hasOwn(all, only)) throw unknownType(only, Object.keys(all));
  const chosen = Object.entries(all).filter(([name]) => (only ?? name) === name);
  if (json) print(toJson(Object.fromEntries(chosen.map(([name, type]) => [name, asData(type, new Set())]))));
  else
    print(
      chosen
        .map(([name, type]) => linesOf(`${name} (checksum ${type.checksum})`, type, new Set()).join("\n"))
        .join("\n\n"),
    );
  return EXIT.done;
}

/**
 * Returns a type's fields, members or items. They are one object wherever the type is used, so they identify a type
 * that has been printed already.
 */
function contentsOf(type: TypeInfo): object | undefined {
  if (type.kind === "object") return type.fields;
  if (type.kind === "union") return type.members;
  if (type.kind === "tuple") return type.items;
  return type.kind === "list" ? type.item : undefined;
}

function asData(value: unknown, seen: Set<unknown>): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => asData(item, seen));
  const type = "create" in value ? (value as TypeInfo) : undefined;
  const contents = type && contentsOf(type);
  if (type && contents && seen.has(contents))
    return {
      kind: type.kind,
      name: type.name,
      isNullable: type.isNullable,
      annotations: type.annotations,
      isRepeated: true,
    };
  seen.add(contents);
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [name, name === "annotations" ? member : asData(member, seen)]),
  );
}

const formerly = ({ was }: VersionedName) => (was ? ` (was ${was.join(", ")})` : "");

function linesOf(label: string, outer: TypeInfo, seen: Set<unknown>): string[] {
  const words: string[] = [];
  const notes: string[] = [];
  let type = outer;
  const isNew = () => !seen.has(contentsOf(type)) && !!seen.add(contentsOf(type));
  for (; ; type = (type as TypeInfo & { kind: "list" }).item) {
    notes.push(
      ...Object.entries(type.annotations).flatMap(([name, value]) =>
        name.startsWith("x-was") ? [] : `${name}: ${toJson(value, "")}`,
      ),
    );
    if (type.kind !== "list" || words.length > 8) break;
    words.push(type.isPacked ? "packed list of" : "list of");
  }
  const kind =
    type.kind === "number"
      ? type.width
      : type.kind === "enum"
        ? type.members.map((each) => toJson(each.name) + formerly(each)).join(" | ")
        : type.kind;
  const name = type.kind !== "enum" && type.name ? ` ${type.name}` : "";
  const head = `${label}: ${[...words, kind].join(" ")}${name}${outer.isNullable ? " or null" : ""}${notes.length > 0 ? `  [${notes.join(", ")}]` : ""}`;
  return [
    head,
    ...(isNew() ? partsOf(type) : []).flatMap(([step, inner]) => linesOf(step, inner, seen).map((line) => `  ${line}`)),
  ];
}

function partsOf(type: TypeInfo): [string, TypeInfo][] {
  const rest: [string, TypeInfo][] =
    (type.kind === "tuple" || (type.kind === "object" && type.isMap)) && type.rest ? [["*", type.rest]] : [];
  if (type.kind === "object")
    return [
      ...type.fields.map((field): [string, TypeInfo] => [
        `${field.name}${field.isAlways ? "" : "?"}${formerly(field)}`,
        field.type,
      ]),
      ...rest,
    ];
  if (type.kind === "tuple") return [...type.items.map((item, i): [string, TypeInfo] => [`[${i}]`, item]), ...rest];
  return type.kind === "union"
    ? type.members.map(({ tags, type: inner }) => [tags ? `${type.tag} = ${tags.join(", ")}` : "or", inner])
    : [];
}
