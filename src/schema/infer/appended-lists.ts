// Finds the lists to which children add. If every child of a template writes the list with other items, the template's
// own items would reach no asset, so the game must be appending. This runs once records are bound.
import type { SourceRange } from "../../diagnostics/source-text.js";
import { toJson } from "../../formats/json/write.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import { choicesOf, type InferredSchema } from "./inferred-schema.js";

export interface RecordFamily {
  /** The parent's value, and those of its children, as they are written. */
  readonly parent: unknown;
  readonly children: readonly unknown[];
  /** Returns where the parent is written. It is set only for a template. */
  readonly templateRange: (() => SourceRange | undefined) | undefined;
}

export class AppendedListFinder {
  private readonly unreached = new Map<InferredSchema, SourceRange | undefined>();
  /** The lists in which some child repeats its parent's item, as it would only if lists replace. */
  private readonly repeated = new Set<InferredSchema>();

  compare(schema: InferredSchema, { parent, children, templateRange }: RecordFamily): void {
    if (Array.isArray(parent)) {
      const items = new Set(parent.map((item) => toJson(item, "")));
      const lists = children.filter((child) => Array.isArray(child) && child.length > 0) as unknown[][];
      if (lists.some((list) => list.some((item) => items.has(toJson(item, ""))))) this.repeated.add(schema);
      const isUnreached = templateRange && items.size > 0 && lists.length > 1 && lists.length === children.length;
      // Numbers are a position or a colour more often than a set of things.
      const holdsThings = parent.every((item) => typeof item !== "number");
      if (isUnreached && holdsThings && schema.type === "array") this.unreached.set(schema, templateRange());
    } else if (isMembers(parent)) {
      for (const { properties = {} } of choicesOf(schema)) {
        for (const name in parent) {
          if (!Object.hasOwn(properties, name)) continue;
          const inner = {
            parent: parent[name],
            children: children.map((child) => childOf(child, name)),
            templateRange,
          };
          this.compare(properties[name] as InferredSchema, inner);
        }
      }
    }
  }

  markAppended(): void {
    for (const [schema, range] of this.unreached) {
      if (this.repeated.has(schema)) continue;
      const message =
        "Every child of a template has other items here, so they are appended. If they replace, drop x-merge.";
      schema["x-merge"] = "append";
      schema.doubts = [{ kind: "merge", message, ranges: range ? [range] : [] }, ...(schema.doubts ?? [])];
    }
  }
}
