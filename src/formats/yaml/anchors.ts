// Finds out whether changing an entry would also change what an alias elsewhere in the file stands for.
import type { Range } from "../../diagnostics/source-text.js";
import type { Outline, Slot } from "./outline.js";
import { isMergeKey } from "./read.js";
import { isCollection, nameOf, type YamlEntry, type YamlNode } from "./syntax.js";

export class Anchors {
  /** For each anchored node, the slots that have an alias of it. */
  private readonly uses = new Map<YamlNode, { readonly alias: YamlNode; readonly slot: Slot }[]>();

  constructor(outline: Outline) {
    for (const slot of outline.slots)
      for (const alias of [slot.entry.key, slot.entry.value]) {
        if (alias?.kind !== "alias") continue;
        if (!this.uses.get(alias.target)?.push({ alias, slot })) this.uses.set(alias.target, [{ alias, slot }]);
      }
  }

  /** Returns an alias that would see a change in the slot's collection: of its member `name`, if that is given. */
  aliasSeeing(slot: Slot | undefined, name: string | undefined): YamlNode | undefined {
    if (!slot) return undefined;
    const use = this.uses.get(slot.entry.value)?.find((each) => name === undefined || !overrides(each.slot, name));
    return use?.alias ?? this.aliasSeeing(slot.parent, isMergeKey(slot.entry) ? name : nameOf(slot.entry));
  }

  /** Returns an alias outside the entry that names one of these nodes of it, or a node inside those. */
  aliasInto(entry: YamlEntry, nodes: readonly (YamlNode | undefined)[]): YamlNode | undefined {
    for (const node of this.uses.size > 0 ? nodes : []) {
      if (!node) continue;
      const use = this.uses.get(node)?.find(({ alias }) => alias.start >= entry.end);
      const alias = use?.alias ?? this.aliasInto(entry, childrenOf(node));
      if (alias) return alias;
    }
    return undefined;
  }
}

/** Returns the ranges of the anchors on a node and inside it. */
export function anchorsIn(node: YamlNode): Range[] {
  return [...(node.anchor ? [node.anchor] : []), ...childrenOf(node).flatMap(anchorsIn)];
}

function childrenOf(node: YamlNode): YamlNode[] {
  return isCollection(node) ? node.entries.flatMap(({ key, value }) => (key ? [key, value] : value)) : [];
}

/** Tells whether the alias in a slot is merged into a mapping that has a member of its own with this name. */
function overrides(slot: Slot, name: string): boolean {
  const merge = isMergeKey(slot.entry) || slot.entry.key ? slot : slot.parent;
  return !!merge && isMergeKey(merge.entry) && merge.siblings.some((entry) => nameOf(entry) === name);
}
