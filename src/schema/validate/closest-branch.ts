// Explains a value that fits no branch of a choice, by the branch that was most likely meant. Branches of the wrong
// type are ruled out first, and then those with the wrong tag. Of the rest, the one with the smallest `distance` wins.

import { isSuggestion } from "../../diagnostics/diagnostic.js";
import { either, quote } from "../../diagnostics/phrases.js";
import { isMembers, jsonTypeOf, type Members } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import type { SchemaNode } from "../node.js";
import { INVALID, locationKeyOf, type PathDiagnostic } from "../path-diagnostic.js";
import type { Shape, Shapes } from "../shape/shape.js";
import type { TaggedUnion } from "../shape/tags.js";
import { ChoiceIndex, MAX_UNINDEXED_BRANCHES } from "./choice-index.js";
import { notAllowed, wrongType } from "./messages.js";

type Explain = (branch: SchemaNode, value: unknown, path: Path) => PathDiagnostic[];

/** All that the branches would accept, in place of the value itself or of its tag. */
interface Wanted {
  readonly isOfTag: boolean;
  readonly types: readonly string[];
  readonly values: readonly unknown[];
}

/** There is one for each choice. It keeps what errors share, so that an error's cost does not grow with the schema. */
export class ChoiceExplainer {
  private union: Shape | undefined;
  /** What all the branches want, by the kind of value that they refused. */
  private readonly wantedByKind = new Map<string, Wanted>();
  private readonly listIds = new Map<readonly unknown[] | undefined, number>();

  constructor(
    private readonly branches: readonly SchemaNode[],
    private readonly shapes: Shapes,
    private readonly explainBranch: Explain,
  ) {}

  explain(value: unknown, path: Path): PathDiagnostic[] {
    const tagging = isMembers(value) ? this.tagging : undefined;
    const tag = tagging && childOf(value, tagging.tag);
    const onlyTheTag = tagging?.required && tag === undefined && this.lacksOnlyTag(value as Members, path, tagging.tag);
    if (onlyTheTag) return [onlyTheTag];
    const tagPath = tagging && tag !== undefined && tag !== INVALID ? [...path, tagging.tag] : undefined;
    const candidates = this.candidates(value, tagPath && tagging?.tag);
    const explained = candidates.map((branch) => this.explainBranch(branch, value, path));
    const mismatches = explained.map((each) => mismatchAt(each, path) ?? (tagPath && mismatchAt(each, tagPath)));
    const byBranch = explained.filter((_, i) => !mismatches[i]);
    if (byBranch.length > 0)
      return tag === INVALID ? [] : closest(byBranch, path, tag === undefined && !!tagging?.required);

    // A branch that is no candidate wants the same of all values of one type, so it is asked only once for each type.
    const refusals = mismatches.map((each, i) => [candidates[i]?.id, each && this.keyOfMismatch(each, path)]);
    const kind = JSON.stringify([typeOf(value), typeOf(tag), refusals]);
    const wanted = this.wantedByKind.get(kind) ?? this.wantedByAll(value, path, tagPath);
    this.wantedByKind.set(kind, wanted);
    const { isOfTag, types, values } = wanted;
    const [at, actual] = isOfTag && tagPath ? [tagPath, tag] : [path, value];
    return [values.length > 0 ? notAllowed(at, values, actual, types) : wrongType(at, types, actual)];
  }

  private get tagging(): TaggedUnion | undefined {
    this.union ??= this.shapes.of(this.branches.map((branch) => [branch]));
    return this.union.taggedUnion;
  }

  /** Returns the branches, less some that want another constant in place of the value or of the field `tag`. */
  private candidates(value: unknown, tag: string | undefined): readonly SchemaNode[] {
    const { branches } = this;
    if (branches.length <= MAX_UNINDEXED_BRANCHES) return branches;
    const index = ChoiceIndex.of(branches);
    return !isMembers(value) || index.tag === tag ? index.candidates(value) : branches;
  }

  /**
   * Returns the error of a missing or misspelt tag, if a few branches of a long choice agree on nothing else. Every
   * branch requires the tag, so asking the rest would change nothing.
   */
  private lacksOnlyTag(value: Members, path: Path, tag: string): PathDiagnostic | undefined {
    const { branches } = this;
    if (branches.length <= MAX_UNINDEXED_BRANCHES) return undefined;
    const { firstWithField } = ChoiceIndex.of(branches);
    const few = [...branches.slice(0, 3), ...Object.keys(value).flatMap((name) => firstWithField.get(name) ?? [])];
    const explained = few.map((branch) => this.explainBranch(branch, value, path));
    const [only, ...more] = sharedBy(explained.filter((each) => !mismatchAt(each, path)));
    const isOfTag = only?.missing === tag || (only?.atName && isSuggestion(only.hint) && only.hint.right === tag);
    return isOfTag && more.length === 0 ? only : undefined;
  }

  private keyOfMismatch({ path: at, wanted }: PathDiagnostic, path: Path): string {
    const { listIds } = this;
    if (!listIds.has(wanted?.values)) listIds.set(wanted?.values, listIds.size);
    return `${at.length - path.length} ${wanted?.types} ${listIds.get(wanted?.values)}`;
  }

  /** Merges the mismatches of all the branches: those of the tag if some branch takes the value's type. */
  private wantedByAll(value: unknown, path: Path, tagPath: Path | undefined): Wanted {
    const byBranch = this.branches.map((branch) => this.explainBranch(branch, value, path));
    const ofRightType = byBranch.filter((each) => !mismatchAt(each, path));
    const ofTag = tagPath ? ofRightType.flatMap((each) => mismatchAt(each, tagPath) ?? []) : [];
    const mismatches = ofTag.length > 0 ? ofTag : byBranch.flatMap((each) => mismatchAt(each, path) ?? []);
    return {
      isOfTag: ofTag.length > 0,
      types: [...new Set(mismatches.flatMap(({ wanted }) => wanted?.types ?? []))],
      values: mismatches.flatMap(({ wanted }) => wanted?.values ?? []),
    };
  }
}

/** Returns the diagnostic by which a branch wants another type or constant at a path. */
function mismatchAt(diagnostics: readonly PathDiagnostic[], path: Path): PathDiagnostic | undefined {
  return diagnostics.find((each) => each.wanted && String(each.path) === String(path));
}

/** Returns a value's type, in as much detail as the keyword `type` can tell. */
function typeOf(value: unknown): string | undefined {
  return Number.isInteger(value) ? "integer" : jsonTypeOf(value);
}

/** Returns those of the first branch's diagnostics at whose locations every branch has one. */
function sharedBy(byBranch: readonly PathDiagnostic[][]): PathDiagnostic[] {
  const locations = byBranch.map((each) => new Set(each.map(locationKeyOf)));
  return byBranch[0]?.filter((diagnostic) => locations.every((each) => each.has(locationKeyOf(diagnostic)))) ?? [];
}

/** Chooses among the diagnostics of the branches that were not ruled out. */
function closest(byBranch: readonly PathDiagnostic[][], path: Path, lacksTag: boolean): PathDiagnostic[] {
  const shared = lacksTag ? sharedBy(byBranch) : [];
  if (shared.length > 0) return shared;
  const lacking = new Set(byBranch.map(([only, ...more]) => (more.length === 0 ? only?.missing : undefined)));
  if (lacking.size > 1 && !lacking.has(undefined)) {
    const message = `${either([...lacking].map(quote))} is missing`;
    return [{ code: "missing-field", path, atName: true, message }];
  }
  return byBranch.reduce((best, each) => (distance(each, path) < distance(best, path) ? each : best));
}

/** Measures how far a value is from a branch. An error deep inside counts for less than one in its own fields. */
function distance(diagnostics: readonly PathDiagnostic[], path: Path): number {
  return diagnostics.reduce(
    (sum, { path: at, atName }) => sum + (atName ? 1.5 : 1) / (1 + Math.max(1, at.length - path.length)),
    0,
  );
}
