// Puts together which fields of a group's records are the key, the parent, the alias and the mark of a template.
import { posix } from "node:path";
import { quote } from "../../diagnostics/phrases.js";
import { findKey, keyNameScore } from "./keys.js";
import type { Mentions } from "./mentions.js";
import { findInheritance, findTemplateMark, type Inheritance, isFlag, type Naming } from "./parents.js";
import {
  belowFolder,
  type Collection,
  commonFolder,
  Explained,
  type FieldRoles,
  type ProposedType,
  pathsOf,
  recordsOf,
  withoutExtension,
} from "./proposed-type.js";
import { countFields, type RecordProfile, valueIn } from "./records.js";

/**
 * Returns the group as a type, or undefined if its records need a key and no field can be one. `shared` is how records
 * of all kinds in files like these name their parents, which one kind alone may not show.
 */
export function withRoles(
  collections: readonly Collection[],
  mentions: Mentions,
  shared?: Inheritance,
): ProposedType | undefined {
  const records = recordsOf(collections);
  const isWholeFiles = collections[0]?.path.length === 0;
  const isNamed = records[0]?.name !== undefined;
  const byFile = isWholeFiles ? namingsByFile(collections) : undefined;
  const given: Naming[] = byFile ? [byFile.path, byFile.name] : isNamed ? [{ nameOf: ({ name }) => name }] : [];
  const own = findInheritance(records, given);
  const takesPart = ({ fields }: RecordProfile) =>
    fields.has(shared?.field ?? "") || fields.has(shared?.naming?.field ?? "");
  const inheritance = !own?.naming && shared?.naming && records.some(takesPart) ? shared : own;
  const abstract = inheritance && findTemplateMark(records, inheritance);
  const parentsBy = inheritance?.naming?.field;
  const directives = { extends: inheritance && new Explained(inheritance.field, inheritance.why), abstract };

  const isTemplate = (record: RecordProfile) =>
    !!abstract && !/^(|false|no|0)$/i.test(valueIn(record, abstract.value) ?? "");
  const alias = aliasFieldOf(records, inheritance, abstract?.value, isTemplate);
  const hasOtherName = (record: RecordProfile) =>
    (alias !== undefined && valueIn(record, alias) !== undefined) ||
    (isTemplate(record) && !isFlag(valueIn(record, abstract?.value ?? "")));
  let key: Explained<string> | undefined;
  if (
    parentsBy !== undefined &&
    inheritance === own &&
    records.every((record) => valueIn(record, parentsBy) || (alias !== parentsBy && hasOtherName(record)))
  ) {
    key = new Explained(parentsBy, `Children name their parents by ${quote(parentsBy)}.`);
  } else if (!isNamed && !(isWholeFiles && inheritance?.naming && parentsBy === undefined)) {
    key = findKey(collections, mentions, (record) => !hasOtherName(record));
    if (key && byFile && !namesBetterThanFiles(key.value, records, byFile, mentions)) key = undefined;
  }
  if (!key && !isNamed && !isWholeFiles) return undefined;

  const why = `Children name their parents by ${quote(alias)}. A record that has it and no key is a template.`;
  const roles = {
    key,
    ...directives,
    alias: alias === undefined || alias === key?.value ? undefined : new Explained(alias, why),
  };
  const filesNamedBy = (["path", "name"] as const).find((style) => byFile && byFile[style] === inheritance?.naming);
  return { collections, roles: withoutBuiltIns(roles, collections), filesNamedBy };
}

function namingsByFile(collections: readonly Collection[]): Record<"path" | "name", Naming> {
  const folder = commonFolder(pathsOf(collections));
  const paths = new Map(
    collections.map(({ file, records }) => [records[0], withoutExtension(belowFolder(folder, file.path))]),
  );
  return {
    path: { nameOf: (record) => paths.get(record) },
    name: { nameOf: (record) => posix.basename(paths.get(record) as string) },
  };
}

/** A file's path is its key, unless other records more often name it by a field. */
function namesBetterThanFiles(
  field: string,
  records: readonly RecordProfile[],
  { path }: Record<"path", Naming>,
  mentions: Mentions,
): boolean {
  const values = records.map((record) => valueIn(record, field) ?? "");
  const differing = records.filter((record, i) => values[i] !== path.nameOf(record));
  const byField = differing.filter((record) => mentions.isShared(valueIn(record, field) ?? "")).length;
  const byPath = differing.filter((record) => mentions.has(path.nameOf(record) as string)).length;
  return new Set(values).size === values.length && byField > byPath && byField >= Math.max(2, records.length / 4);
}

/** Returns the field that children name their parents by, if it is not the mark. Templates show it without children. */
function aliasFieldOf(
  records: readonly RecordProfile[],
  inheritance: Inheritance | undefined,
  mark: string | undefined,
  isTemplate: (record: RecordProfile) => boolean,
): string | undefined {
  if (!inheritance) return undefined;
  const { naming } = inheritance;
  const templates = records.filter(isTemplate);
  const isKey = (field: string) => records.every((record) => record.fields.has(field) || isTemplate(record));
  if (naming) {
    const { field } = naming;
    const isUsed = field !== undefined && records.some(({ fields }) => fields.has(field));
    return isUsed && field !== mark && !isKey(field) ? field : undefined;
  }
  const shared = [...countFields(templates)].flatMap(([field, count]) => (count === templates.length ? field : []));
  return shared.find((field) => field !== inheritance.field && keyNameScore(field) >= 2 && !isKey(field));
}

/** Drops the options that only repeat what the files' format calls its directives. */
function withoutBuiltIns(roles: FieldRoles, collections: readonly Collection[]): FieldRoles {
  const isBuiltIn = (directive: "extends" | "abstract") => {
    const name = roles[directive]?.value;
    return collections.every(({ file, records }) =>
      records.every((record) =>
        (record.fields.get(name ?? "") ?? []).every(
          ({ value }) =>
            name === file.format.rules.directivePrefix + directive &&
            value.kind !== "element" &&
            (directive === "extends" || isFlag(valueIn(record, name))),
        ),
      ),
    );
  };
  const { extends: parent, abstract, ...others } = roles;
  return { ...others, ...(!isBuiltIn("extends") && { extends: parent }), ...(!isBuiltIn("abstract") && { abstract }) };
}
