// Recognises the INI sections that are an index, such as `[VehicleTypes]` with `0=TANK` and `1=JEEP`. Their numbers
// only keep the lines apart, so they are lists. Where the numbers may be ids or levels, a section stays a map.
import type { Member } from "../../formats/document.js";
import { isSection } from "../bind/dotted-names.js";
import { kindOfText } from "./kinds.js";
import { childSample, isObjectSample, membersOf, type Sample } from "./samples.js";

/** The share of an index's lines that may break the count, since such lists are edited by hand. */
const MAX_BREAKS = 0.25;

/** Returns the items of each section, or undefined if the samples are not all indexes. */
export function indexItems(samples: readonly Sample[]): Sample[][] | undefined {
  // A child's numbered lines are merged with its parent's, which a list would replace.
  if (!samples.every((sample) => isSection(sample.node) && !sample.record.mayPatch)) return undefined;
  const sections = samples.filter(isObjectSample).map(membersOf);
  if (!sections.every((lines) => lines.every(isNumberedName) && countsUp(lines))) return undefined;
  if (!sections.some((lines) => lines.length > 1)) return undefined;
  return sections.map((lines, i) => lines.map(({ value }) => childSample(samples[i] as Sample, value)));
}

/** An index lists names. Numbers and sentences are more likely looked up by their line's number. */
function isNumberedName({ name, value, operator, isItem }: Member): boolean {
  if (!/^(\d+|\+)$/.test(name) || operator || isItem || value.kind !== "text") return false;
  return kindOfText(value, "") === "text" && !/\s/.test(value.text);
}

/** The count starts at 0 or 1, or at a number that is padded with a zero as no id is. */
function countsUp(lines: readonly Member[]): boolean {
  const names = lines.flatMap(({ name }) => (name === "+" ? [] : name));
  const breaks = names.filter((name, i) => i > 0 && Number(name) !== Number(names[i - 1]) + 1);
  return /^(0\d*|1)$/.test(names[0] ?? "0") && breaks.length <= MAX_BREAKS * names.length;
}
