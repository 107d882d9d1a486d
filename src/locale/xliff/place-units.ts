// Finds the texts of the project that imported units translate. Sources may have changed since the export, and a file
// that another program made from a PO file has neither our ids nor contexts.
import { note, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import type { ProjectText } from "../extract.js";
import { commentsFor } from "../merge/comments.js";
import { kinshipOf } from "../merge/match.js";
import { pairRewordings } from "../merge/pairing.js";
import type { ImportedUnit } from "./read.js";
import { unitId } from "./unit.js";

export interface PlacedUnit extends ImportedUnit {
  /** True if the unit was made for other words or another place, so that its translation can only be a draft. */
  readonly isOutdated?: boolean;
}

const INDENTED_BREAK = /\n[ \t]/;

/** Reports each translation that is left out. */
export function placeUnits(
  units: readonly ImportedUnit[],
  texts: readonly ProjectText[],
  report: Report,
): Map<ProjectText, PlacedUnit> {
  const byId = new Map(texts.map((text) => [unitId(text), text]));
  const bySource = groupBy(texts, ({ source }) => source);
  const found: { text: ProjectText; unit: PlacedUnit }[] = [];
  const strays: ImportedUnit[] = [];
  for (const unit of units.map((each) => withoutLayout(each, bySource))) {
    const known = byId.get(unit.id);
    const own = known?.source === unit.source ? [known] : textsFor(unit, bySource.get(unit.source) ?? []);
    for (const text of own) found.push({ text, unit });
    if (own.length === 0) strays.push({ ...unit, context: known?.context ?? unit.context });
  }

  const taken = new Set(found.map(({ text }) => text));
  const free = groupBy(
    texts.filter((text) => !taken.has(text)),
    ({ context }) => context as string | undefined,
  );
  const placed = new Set<ImportedUnit>();
  const place = (text: ProjectText, unit: ImportedUnit, isOutdated: boolean) => {
    found.push({ text, unit: { ...unit, isOutdated } });
    placed.add(unit);
    taken.add(text);
  };
  for (const unit of strays) {
    const same = bySource.get(unit.source)?.filter((text) => !taken.has(text)) ?? [];
    const kin = same.filter((text) => kinshipOf(text, unit.context ?? "") > 0);
    const [text, another] = kin.length > 0 ? kin : same;
    if (text && !another) place(text, unit, kin.length === 0);
  }
  for (const [context, olds] of groupBy(
    strays.filter((unit) => !placed.has(unit)),
    (unit) => unit.context,
  ))
    for (const [text, unit] of pairRewordings(olds, free.get(context)?.filter((each) => !taken.has(each)) ?? []))
      place(text, unit, true);
  for (const { source, range } of strays.filter((unit) => unit.translation && !placed.has(unit)))
    report(warning("cannot-edit", range, `the project has no place for ${quote(source)} any more, so it is left out`));

  const result = new Map<ProjectText, PlacedUnit>();
  for (const [text, all] of groupBy(
    found.filter(({ unit }) => unit.translation || unit.remarks.length > 0),
    (each) => each.text,
  )) {
    const translated = all.map(({ unit }) => unit).filter(({ translation }) => translation);
    const first = translated[0] ?? (all[0]?.unit as PlacedUnit);
    const other = translated.find(({ translation }) => translation !== first.translation);
    const message = `two units translate ${quote(text.source)} of ${text.context} differently, so both are left out`;
    if (other) report(warning("duplicate-key", other.range, message, note(first.range, "the other is here")));
    else result.set(text, first);
  }
  return result;
}

/** Chooses among the texts with a unit's words. A unit with no context is for those at its places, or else for all. */
function textsFor({ context, places }: ImportedUnit, same: readonly ProjectText[]): readonly ProjectText[] {
  if (context?.includes(":")) return same.filter((text) => text.context === context);
  const here =
    same.length > 1 ? same.filter((text) => commentsFor(text).places.some((each) => places.includes(each))) : [];
  return here.length > 0 ? here : same;
}

/** Takes out the line breaks and indents that a formatter of XML has added, if the file allows it to. */
function withoutLayout(unit: ImportedUnit, sources: ReadonlyMap<string, unknown>): ImportedUnit {
  const unwrapped = (text: string) =>
    INDENTED_BREAK.test(text)
      ? text
          .split("\n")
          .map((line) => line.trim())
          .filter((line) => line)
          .join(" ")
      : text;
  if (unit.preservesSpace || (INDENTED_BREAK.test(unit.source) && sources.has(unit.source))) return unit;
  return { ...unit, source: unwrapped(unit.source), translation: unwrapped(unit.translation) };
}
