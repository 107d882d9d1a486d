// Finds a record's directives under the names that its source gives them, and says what each does.
import { isGroup, type Member } from "../../../formats/document.js";
import { declares } from "../../../schema/bind/operators.js";
import type { Hover } from "../text-service.js";
import { hasWord } from "./bindings.js";
import type { DataFile } from "./data-file.js";
import { isAt, withoutQuotes } from "./words.js";
import type { WrittenRecord } from "./written-record.js";

export const DIRECTIVE_HELP = {
  extends: "The records whose values this one inherits. Later ones win.",
  abstract: "Makes the record a template, which is only inherited from.",
  alias: "A second name, by which other records extend this one.",
} as const;

type Directive = keyof typeof DIRECTIVE_HELP;

export const DIRECTIVES = Object.keys(DIRECTIVE_HELP) as Directive[];

export function membersOf({ traced: { node } }: WrittenRecord): readonly Member[] {
  return isGroup(node) ? node.members : [];
}

/** Returns undefined if the source has no such directive, or if the schema takes its name for a field. */
export function nameOfDirective({ source, traced }: WrittenRecord, directive: Directive): string | undefined {
  const usual =
    isGroup(traced.node) && directive !== "alias" ? traced.node.rules.directivePrefix + directive : undefined;
  return source.options[directive] ?? (usual && declares(source.type.shape, usual) ? undefined : usual);
}

export function memberOfDirective(record: WrittenRecord, directive: Directive): Member | undefined {
  const { node } = record.traced;
  const fold = (name: string | undefined) => (isGroup(node) && node.rules.ignoresCase ? name?.toLowerCase() : name);
  return membersOf(record).find(({ name }) => fold(name) === fold(nameOfDirective(record, directive)));
}

export function hoverOfDirective({ records }: DataFile, offset: number): Hover | undefined {
  const record = records.find(({ selected }) => hasWord(selected, (word) => isAt(word, offset)));
  for (const directive of DIRECTIVES) {
    const member = record && memberOfDirective(record, directive);
    if (member && isAt(member, offset))
      return { range: withoutQuotes(member), parts: [{ text: DIRECTIVE_HELP[directive] }] };
  }
  return undefined;
}
