// Makes up values for the required fields that a record lacks. A field gets its default if it has one, and otherwise
// the plainest value that its schema allows, for the designer to change.
import { linksOf } from "../analysis/text/data/links.js";
import { keysToOffer } from "../analysis/text/key-completions.js";
import { inFolder, projectFolder } from "../files/file-system.js";
import type { Project } from "../repo/project.js";
import { type Path, toPointer, valueAt } from "../runtime/format/data/paths.js";
import type { Schema } from "../schema/schemas.js";
import type { Shape } from "../schema/shape/shape.js";
import { shapeAt } from "../schema/shape/walk.js";
import { withValue } from "./paths.js";

/** A new value may lack fields of its own, and a schema may require itself without end. */
const MAX_DEPTH = 8;
const MAX_ITEMS = 100;
const MAX_FOLDERS = 50;

export interface AddedField {
  readonly path: Path;
  readonly value: unknown;
}

export class SimplestValues {
  /** `blank` is the text for a string of which nothing is known. */
  constructor(
    private readonly project: Project,
    private readonly schema: Schema,
    private readonly blank: string,
  ) {}

  /** Validation says what is missing, so choices and conditions count just as they do in a build. */
  missingIn(given: unknown): AddedField[] {
    const { schema } = this;
    const paths: Path[] = [];
    let value = given;
    for (let round = 0; round < MAX_DEPTH; round += 1) {
      const lacking = schema.check(value, true).pathDiagnostics.filter(({ missing }) => missing !== undefined);
      if (lacking.length === 0) break;
      for (const { path: outer, missing = "" } of lacking) {
        const owner = schema.withConditionals(shapeAt(schema.shape, value, outer), valueAt(value, outer));
        const path = [...outer, missing];
        value = withValue(value, path, this.of(owner.object?.member(missing) ?? owner.shapes.any));
        if (!paths.some((added) => toPointer(path).startsWith(`${toPointer(added)}/`))) paths.push(path);
      }
    }
    return paths.map((path) => ({ path, value: valueAt(value, path) }));
  }

  /** An object is left empty. If no candidate is valid, as under most patterns, the first is a placeholder. */
  of(shape: Shape, depth = 0): unknown {
    const fallback = shape.keyword("default");
    const candidates = [
      ...(fallback === undefined ? [] : [fallback]),
      ...shape.alternatives.flatMap(({ values }) => values?.slice(0, MAX_ITEMS) ?? []),
      ...(shape.nullable && linksOf(shape).length > 0 ? [null] : []),
      ...this.linked(shape),
      ...(shape.number ? numbersFor(shape) : []),
      ...(shape.has("boolean") ? [false] : []),
      ...(shape.has("string") || shape.isAny ? this.textsFor(shape) : []),
      ...(shape.list ? [this.listFor(shape, depth)] : []),
      ...(shape.object ? [{}] : []),
      ...shape.keywords("examples").flat(),
      ...(shape.nullable ? [null] : []),
    ];
    const valid = candidates.findIndex((candidate) => this.schema.allows(shape, candidate));
    return candidates.length === 0 ? this.blank : candidates[Math.max(0, valid)];
  }

  private textsFor(shape: Shape): string[] {
    const length = Math.min(MAX_ITEMS, Number(shape.keyword("minLength") ?? 1));
    return [this.blank, ...["?", "a", "A", "0"].map((letter) => letter.repeat(length))];
  }

  private listFor(shape: Shape, depth: number): unknown[] {
    const length = depth < MAX_DEPTH ? Math.min(MAX_ITEMS >> (2 * depth), shape.list?.least ?? 0) : 0;
    return Array.from({ length }, (_, index) => this.of(shape.item(index), depth + 1));
  }

  /** Returns the first asset and the first file that the value could name. */
  private linked(shape: Shape): unknown[] {
    return linksOf(shape).flatMap(({ targets = [], folder }) => {
      const key = keysToOffer(this.project, targets, "").assets[0]?.entry.key;
      const file = folder === undefined ? undefined : this.firstFile(shape, folder);
      return [key !== undefined && !shape.has("string") && shape.number ? Number(key) : key, file].filter(
        (each) => each !== undefined,
      );
    });
  }

  private firstFile(shape: Shape, base: string): string | undefined {
    const { root, recorder } = this.project;
    const folders = [""];
    for (const below of folders) {
      const folder = below ? inFolder(projectFolder(root, base), below) : projectFolder(root, base);
      const names = recorder.digest(folder)?.startsWith("!/") ? [] : recorder.list(folder);
      for (const path of names.filter((name) => !name.startsWith(".")).map((name) => below + name)) {
        if (!path.endsWith("/") && this.schema.allows(shape, path)) return path;
        if (path.endsWith("/") && folders.length < MAX_FOLDERS) folders.push(path);
      }
    }
    return undefined;
  }
}

function numbersFor(shape: Shape): number[] {
  const limit = (...keywords: string[]) =>
    keywords.map((name) => shape.keyword(name)).find((each) => typeof each === "number");
  const [least, most] = [limit("minimum", "exclusiveMinimum"), limit("maximum", "exclusiveMaximum")];
  const step = limit("multipleOf") ?? 1;
  const near = (bound: number | undefined) =>
    bound === undefined ? [] : [bound, (Math.floor(bound / step) + 1) * step, (Math.ceil(bound / step) - 1) * step];
  return [0, ...near(least), ...near(most), ...(least === undefined || most === undefined ? [] : [(least + most) / 2])];
}
