// Finds the field by which records name their parents. A parent looks like any reference to a record of the same type,
// so there must be more evidence: children leave out what their parents have.
import { quote } from "../../diagnostics/phrases.js";
import { maxBy, shareOf } from "./collect.js";
import { areMostlyDistinct, keyNameScore } from "./keys.js";
import { Explained, type FieldRoles } from "./proposed-type.js";
import { countFields, type RecordProfile, valueIn, valuesIn } from "./records.js";

/** Names that may mean a parent. */
export const PARENT_NAME =
  /parent|extend|inherit|copy.?from|based?.?on|derive|^[_$@]?(base|super|template|proto(type)?)(.?(id|name|class|def))?$/i;
/** Names that mean nothing else, and so need no evidence. */
export const SURE_PARENT_NAME = /^[_$@]?(parent.?name|extends|inherits?(.?from)?|copy.?from|based.?on|derives.?from)$/i;
const TEMPLATE_MARK = /^[_$@]?(is.?)?(abstract|template|virtual)$/i;

/** One way to name records: by a field, or by what `nameOf` knows apart from their fields. */
export interface Naming {
  readonly field?: string;
  readonly nameOf: (record: RecordProfile) => string | undefined;
}

export interface Inheritance {
  readonly field: string;
  /** How children name their parents, or undefined if no parent is among the records. */
  readonly naming: Naming | undefined;
  readonly why: string;
}

/** Without a telling name, at least this many children must lean on their parents. */
const LEAST_UNNAMED_CHILDREN = 3;
/** Only the commonest fields are tried as names, since each is compared with every field that could be a parent. */
const MAX_NAME_FIELDS = 12;

export function findInheritance(records: readonly RecordProfile[], given: readonly Naming[]): Inheritance | undefined {
  const counts = countFields(records);
  const indexes = [...given, ...namingsByField(records, [...counts.keys()])].map((naming) => {
    const byName = new Map(records.map((record) => [naming.nameOf(record)?.toLowerCase(), record]));
    return { naming, byName };
  });
  const found = [...fieldValuesOf(records)].flatMap(([field, uses]) => {
    const isNamedSo = PARENT_NAME.test(field);
    const tries = indexes.flatMap(({ naming, byName }) => {
      if (naming.field === field) return [];
      const pairs = uses.flatMap(([child, name]) => {
        const parent = byName.get(name.toLowerCase());
        return parent && parent !== child && (isNamedSo || /\D/.test(name)) ? { child, parent, name } : [];
      });
      return { naming, pairs };
    });
    const { naming, pairs = [] } = maxBy(tries, (each) => each.pairs.length) ?? {};
    const [first] = pairs;
    if (!first) {
      const why = `${quote(field)} is taken to name a parent, although none of the parents is here.`;
      return SURE_PARENT_NAME.test(field) ? { field, naming: undefined, why, weight: 0.5 } : [];
    }
    const isInherited = isNamedSo
      ? SURE_PARENT_NAME.test(field) || leanOnRoots(pairs, naming) || extendTemplates(pairs)
      : pairs.length >= Math.max(LEAST_UNNAMED_CHILDREN, 0.9 * uses.length) && lackEssentials(pairs, records, field);
    const why = `${quote(field)} names another record, such as ${quote(first.name)}, whose fields the child goes without.`;
    return isInherited ? { field, naming, why, weight: pairs.length + (isNamedSo ? records.length : 0) } : [];
  });
  return maxBy(found, ({ weight }) => weight);
}

/** Returns each field's plain values, with the record that has them. */
function fieldValuesOf(records: readonly RecordProfile[]): Map<string, [RecordProfile, string][]> {
  const values = new Map<string, [RecordProfile, string][]>();
  for (const record of records) {
    for (const field of record.fields.keys()) {
      const names = PARENT_NAME.test(field) ? valuesIn(record, field) : [valueIn(record, field) ?? ""];
      for (const name of names.filter((each) => !/^(|true|false)$/i.test(each)))
        if (!values.get(field)?.push([record, name])) values.set(field, [[record, name]]);
    }
  }
  return values;
}

function namingsByField(records: readonly RecordProfile[], fields: readonly string[]): Naming[] {
  const named = fields.filter((field) => keyNameScore(field) > 0 || TEMPLATE_MARK.test(field));
  return named
    .sort((a, b) => keyNameScore(b) - keyNameScore(a))
    .slice(0, MAX_NAME_FIELDS)
    .map((field) => ({ field, nameOf: (record: RecordProfile) => valueIn(record, field) }))
    .filter(
      ({ field, nameOf }) =>
        keyNameScore(field) >= 2 || areMostlyDistinct(records.flatMap((each) => nameOf(each) ?? [])),
    );
}

interface ParentAndChild {
  readonly child: RecordProfile;
  readonly parent: RecordProfile;
}

/**
 * Tells whether most children of the topmost records leave out much of what those have. In a mere tree, such as a
 * skeleton or a window's widgets, the root has little that the others lack, or only flags.
 */
function leanOnRoots(pairs: readonly ParentAndChild[], naming: Naming | undefined): boolean {
  const children = new Set(pairs.map(({ child }) => child));
  const leans = ({ child, parent }: ParentAndChild) => {
    const isValue = (name: string) => name !== naming?.field && !/^(true|false)$/i.test(valueIn(parent, name) ?? "");
    return shareOf([...parent.fields.keys()].filter(isValue), (name) => !child.fields.has(name)) > 1 / 3;
  };
  return (
    shareOf(
      pairs.filter(({ parent }) => !children.has(parent)),
      leans,
    ) >= 0.5
  );
}

/** Tells whether most children's parents are marked abstract, which a record in a mere tree has no reason to be. */
function extendTemplates(pairs: readonly ParentAndChild[]): boolean {
  const isMarked = (record: RecordProfile) =>
    [...record.fields.keys()].some((field) => /abstract/i.test(field) && /^true$/i.test(valueIn(record, field) ?? ""));
  return shareOf(pairs, ({ parent }) => isMarked(parent)) >= 0.5;
}

/** Tells whether nearly all children lack some of the fields that every other record has. */
function lackEssentials(pairs: readonly ParentAndChild[], records: readonly RecordProfile[], field: string): boolean {
  const roots = records.filter(({ fields }) => !fields.has(field));
  const essentials = [...countFields(roots)].flatMap(([name, count]) => (count === roots.length ? name : []));
  const lacksMany = ({ fields }: RecordProfile) => shareOf(essentials, (name) => !fields.has(name)) >= 0.4;
  return essentials.length >= 3 && shareOf(pairs, ({ child }) => lacksMany(child)) >= 0.9;
}

/** Returns the field that marks templates, by a boolean or by holding a template's name. */
export function findTemplateMark(records: readonly RecordProfile[], inheritance: Inheritance): FieldRoles["abstract"] {
  const isMark = (field: string) => {
    const values = records.flatMap((record) => valueIn(record, field) ?? []);
    return /abstract/i.test(field)
      ? values.length > 0 && values.every((value) => !/\s/.test(value))
      : values.length > 0 && values.every(isFlag);
  };
  const fields = [...countFields(records).keys()];
  const mark = fields.find((field) => field !== inheritance.field && TEMPLATE_MARK.test(field) && isMark(field));
  return mark === undefined
    ? mark
    : new Explained(mark, `${quote(mark)} marks the records that are only inherited from.`);
}

export function isFlag(value: string | undefined): boolean {
  return /^(true|false|yes|no|0|1)$/i.test(value ?? "");
}
