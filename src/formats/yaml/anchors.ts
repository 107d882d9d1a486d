// Finds out whether changing an entry would also change what an alias elsewhere in the file stands for.
import type { Range } from "../../diagnostics/source-text.js";
import { isMergeKey } from "./read.js";
import { isCollection, nameOf, type YamlEntry, type YamlNode } from "./syntax.js";
import type { EntrySite, SyntaxIndex } from "./syntax-index.js";

export class Anchors {
  /** For each anchored node, the sites that have an alias of it. */
  private readonly uses = new Map<YamlNode, { readonly alias: YamlNode; readonly site: EntrySite }[]>();

  constructor(syntax: SyntaxIndex) {
    for (const site of syntax.sites)
      for (const alias of [site.entry.key, site.entry.value]) {
        if (alias?.kind !== "alias") continue;
        if (!this.uses.get(alias.target)?.push({ alias, site })) this.uses.set(alias.target, [{ alias, site }]);
      }
  }

  /** Returns an alias that would see a change in the site's collection: of its member `name`, if that is given. */
  aliasSeeing(site: EntrySite | undefined, name: string | undefined): YamlNode | undefined {
    if (!site) return undefined;
    const use = this.uses.get(site.entry.value)?.find((each) => name === undefined || !overrides(each.site, name));
    return use?.alias ?? this.aliasSeeing(site.parent, isMergeKey(site.entry) ? name : nameOf(site.entry));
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

/** Tells whether the alias in a site is merged into a mapping that has a member of its own with this name. */
function overrides(site: EntrySite, name: string): boolean {
  const merge = isMergeKey(site.entry) || site.entry.key ? site : site.parent;
  return !!merge && isMergeKey(merge.entry) && merge.siblings.some((entry) => nameOf(entry) === name);
}
