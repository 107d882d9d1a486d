// Finds the few values that give a field another type than all its other values would. Such a value is often a typing
// mistake, and the schema alone would not show where it is.
import { quote } from "../../diagnostics/phrases.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import type { Doubt } from "./doubts.js";
import { commonest, type Kind, kindOf, textOf } from "./kinds.js";
import { type FieldUse, isObjectSample, isRepeated, type Sample, valuesOf } from "./samples.js";

const PLURALS: Readonly<Record<Kind, string>> = {
  object: "objects",
  list: "lists",
  text: "text",
  number: "numbers",
  percentage: "percentages",
  boolean: "booleans",
};

/** Returns whether `odd` values among `total` are so few that they look like accidents. */
export function areFew(odd: number, total: number): boolean {
  return odd > 0 && ((odd <= 3 && total >= 5 * odd) || (odd <= 10 && total >= 20 * odd));
}

export function outlierDoubt(message: string, ranges: readonly SourceRange[], total: number): Doubt {
  return { kind: "outlier", message, ranges, weight: total / ranges.length };
}

/** Returns the doubt about the few samples that change a field's type. `isSplit` says if its texts became lists. */
export function oddValues(samples: readonly Sample[], isSplit: boolean, name: string): Doubt | undefined {
  if (!areFew(1, samples.length)) return undefined;
  const kinds = samples.map((sample) => {
    const kind = kindOf(sample, name);
    // Text with commas is a list only if the field was split.
    return kind === "list" && sample.node.kind !== "list" && !isSplit ? "text" : kind;
  });
  const usual = commonest(kinds);
  if (!usual) return undefined;
  // Untyped text also fits a field of strings, a list of one item, and an object that takes text.
  const fits = (sample: Sample, kind: Kind) =>
    kind === usual ||
    (usual === "text" && sample.node.kind === "literal" && !!sample.node.plain) ||
    (!!textOf(sample) &&
      kind !== "object" &&
      (usual === "list" || usual === "object" || (usual === "text" && kind !== "list")));
  // Percentages and numbers go together, unless a number above 1 shows that their scales differ.
  const isShare = (sample: Sample, i: number) => kinds[i] !== "number" || Math.abs(Number(textOf(sample)?.text)) <= 1;
  if (kinds.every((kind) => !kind || kind === "number" || kind === "percentage") && samples.every(isShare))
    return undefined;
  const odd = samples.filter((sample, i) => kinds[i] && !fits(sample, kinds[i]));
  const total = kinds.filter((kind) => kind).length;
  const [first] = odd;
  if (!first || !areFew(odd.length, total)) return undefined;
  // A choice of types is common in JSON, so it takes more values to show an accident there.
  if (!textOf(first) && first.node.kind !== "element" && total < 10) return undefined;
  const message = `${describe(first)} stands out: ${total - odd.length} of ${total} values are ${PLURALS[usual]}.`;
  return outlierDoubt(
    message,
    odd.map(({ node }) => node),
    total,
  );
}

/** Returns the doubt about the few repeated names that make a list of a field of plain values, if there are such. */
export function oddRepeats(uses: readonly FieldUse[]): Doubt | undefined {
  const repeats = uses.filter(isRepeated);
  if (!areFew(repeats.length, uses.length) || valuesOf(uses).some(isObjectSample)) return undefined;
  const message = `Read as a list, since the name is repeated in ${repeats.length} of ${uses.length} places.`;
  return outlierDoubt(
    message,
    repeats.flatMap(({ members }) => members[1] ?? []),
    uses.length,
  );
}

function describe(sample: Sample): string {
  const { node } = sample;
  if (isObjectSample(sample)) return node.kind === "element" ? `A <${node.tag}> with fields` : "An object";
  return node.kind === "list" ? "A list" : quote(node.kind === "literal" ? node.value : textOf(sample)?.text);
}
