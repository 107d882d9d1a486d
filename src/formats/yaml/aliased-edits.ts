// Keeps an edit from reaching other values through aliases. A value that comes through an alias is overridden where it
// is used, and a change to a value that an alias names is refused.
import type { Node, WrittenValue } from "../document.js";
import type { EditCandidates } from "../edit.js";
import { Anchors } from "./anchors.js";
import type { EntryEdits } from "./entry-edits.js";
import { asMerge, type CopyPlace, outermostCopy, placesOfCopies, type ValueChange, withChange } from "./overrides.js";
import { isMergeKey } from "./read.js";
import { nameOf, type YamlAlias, type YamlCollection, type YamlNode } from "./syntax.js";
import type { EntrySite, SyntaxIndex } from "./syntax-index.js";

export class AliasedEdits {
  /** Why the first change that was refused could not be made. */
  refusal: string | undefined;
  private readonly anchors: Anchors;
  private readonly aliases = new Map<number, EntrySite>();
  private readonly hasMergeKeys: boolean;
  private places: ReadonlyMap<number, CopyPlace> | undefined;

  constructor(
    private readonly syntax: SyntaxIndex,
    private readonly edits: EntryEdits,
    private readonly root: Node | undefined,
  ) {
    this.anchors = new Anchors(syntax);
    this.hasMergeKeys = syntax.sites.some(({ entry }) => isMergeKey(entry));
    for (const site of syntax.sites)
      if (site.entry.value.kind === "alias") this.aliases.set(site.entry.value.start, site);
  }

  /** Returns the place of a node that is a copy. */
  placeOf({ copyId }: Node): CopyPlace | undefined {
    if (copyId === undefined) return undefined;
    this.places ??= placesOfCopies(this.root as Node);
    return this.places.get(copyId);
  }

  /** Returns the place of a field or an item whose value is a copy. For a field with operators, that holds them all. */
  placeOfEntry({ node, members: [member] }: WrittenValue): CopyPlace | undefined {
    let place = this.placeOf(node);
    while (place && member && place.member?.start !== member.start) place = place.parent;
    return place?.node.copyId === undefined ? undefined : place;
  }

  /** Returns the site in which a place's alias is written, unless the place is inside a copy or is merged. */
  siteOfAlias(place: CopyPlace): EntrySite | undefined {
    const isOwn = outermostCopy(place) === place && place.member?.copyId === undefined;
    return isOwn ? this.aliases.get(place.node.aliasAt as number) : undefined;
  }

  override(place: CopyPlace, change: ValueChange): EditCandidates {
    const top = outermostCopy(place);
    const { old, changed } = withChange(place, change);
    const site = this.siteOfAlias(top);
    if (site) {
      const { start, end, target } = site.entry.value as YamlAlias;
      // A game whose files have no merge keys may be unable to read them.
      const merge = this.hasMergeKeys ? asMerge(this.syntax.text.slice(start, end), old, changed) : undefined;
      return this.mayChange(site) ? this.edits.replace(site, merge ?? changed, target) : [];
    }
    const mapping = top.parent && this.syntax.ofValue(top.parent.node);
    const name = top.member?.name;
    if (!mapping || !this.mayChangeInside(mapping, name)) return [];
    return this.edits.insert(mapping, (mapping.entry.value as YamlCollection).entries.length, name, changed);
  }

  /** Tells whether an entry may be replaced or removed. `parts` are the nodes of it that go. */
  mayChange(site: EntrySite, parts: readonly (YamlNode | undefined)[] = [site.entry.value]): boolean {
    return (
      this.mayChangeInside(site.parent, nameOf(site.entry)) && this.allow(this.anchors.aliasInto(site.entry, parts))
    );
  }

  /** Tells whether the collection in a site may gain, lose or change an entry: its member `name`, if that is given. */
  mayChangeInside(site: EntrySite | undefined, name?: string): boolean {
    return this.allow(this.anchors.aliasSeeing(site, name));
  }

  refuseMerged({ node }: CopyPlace): EditCandidates {
    const line = this.syntax.source.lineAt(node.aliasAt as number).number;
    this.refusal ??= `the field comes from the merge key on line ${line}, so it can only be given another value`;
    return [];
  }

  private allow(alias: YamlNode | undefined): boolean {
    if (!alias) return true;
    const { text, source } = this.syntax;
    const where = `${text.slice(alias.start, alias.end)} on line ${source.lineAt(alias.start).number}`;
    this.refusal ??= `the alias ${where} repeats this value, and would change with it; edit it by hand`;
    return false;
  }
}
