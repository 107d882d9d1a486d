// Keeps an edit from reaching other values through aliases. A value that comes through an alias is overridden where it
// is used, and a change to a value that an alias names is refused.
import type { Node, WrittenValue } from "../document.js";
import type { EditCandidates } from "../edit.js";
import { Anchors } from "./anchors.js";
import type { EntryEdits } from "./entry-edits.js";
import type { Outline, Slot } from "./outline.js";
import { asMerge, outermostCopy, type Place, placesOfCopies, type ValueChange, withChange } from "./overrides.js";
import { isMergeKey } from "./read.js";
import { nameOf, type YamlAlias, type YamlCollection, type YamlNode } from "./syntax.js";

export class AliasedEdits {
  /** Why the first change that was refused could not be made. */
  refusal: string | undefined;
  private readonly anchors: Anchors;
  private readonly aliases = new Map<number, Slot>();
  private readonly hasMergeKeys: boolean;
  private places: ReadonlyMap<number, Place> | undefined;

  constructor(
    private readonly outline: Outline,
    private readonly edits: EntryEdits,
    private readonly root: Node | undefined,
  ) {
    this.anchors = new Anchors(outline);
    this.hasMergeKeys = outline.slots.some(({ entry }) => isMergeKey(entry));
    for (const slot of outline.slots)
      if (slot.entry.value.kind === "alias") this.aliases.set(slot.entry.value.start, slot);
  }

  /** Returns the place of a node that is a copy. */
  placeOf({ copyId }: Node): Place | undefined {
    if (copyId === undefined) return undefined;
    this.places ??= placesOfCopies(this.root as Node);
    return this.places.get(copyId);
  }

  /** Returns the place of a field or an item whose value is a copy. For a field with operators, that holds them all. */
  placeOfEntry({ node, members: [member] }: WrittenValue): Place | undefined {
    let place = this.placeOf(node);
    while (place && member && place.member?.start !== member.start) place = place.parent;
    return place?.node.copyId === undefined ? undefined : place;
  }

  /** Returns the slot in which a place's alias is written, unless the place is inside a copy or is merged. */
  slotOfAlias(place: Place): Slot | undefined {
    const isOwn = outermostCopy(place) === place && place.member?.copyId === undefined;
    return isOwn ? this.aliases.get(place.node.aliasAt as number) : undefined;
  }

  override(place: Place, change: ValueChange): EditCandidates {
    const top = outermostCopy(place);
    const { old, changed } = withChange(place, change);
    const slot = this.slotOfAlias(top);
    if (slot) {
      const { start, end, target } = slot.entry.value as YamlAlias;
      // A game whose files have no merge keys may be unable to read them.
      const merge = this.hasMergeKeys ? asMerge(this.outline.text.slice(start, end), old, changed) : undefined;
      return this.mayChange(slot) ? this.edits.replace(slot, merge ?? changed, target) : [];
    }
    const mapping = top.parent && this.outline.ofValue(top.parent.node);
    const name = top.member?.name;
    if (!mapping || !this.mayChangeInside(mapping, name)) return [];
    return this.edits.insert(mapping, (mapping.entry.value as YamlCollection).entries.length, name, changed);
  }

  /** Tells whether an entry may be replaced or removed. `parts` are the nodes of it that go. */
  mayChange(slot: Slot, parts: readonly (YamlNode | undefined)[] = [slot.entry.value]): boolean {
    return (
      this.mayChangeInside(slot.parent, nameOf(slot.entry)) && this.allow(this.anchors.aliasInto(slot.entry, parts))
    );
  }

  /** Tells whether the collection in a slot may gain, lose or change an entry: its member `name`, if that is given. */
  mayChangeInside(slot: Slot | undefined, name?: string): boolean {
    return this.allow(this.anchors.aliasSeeing(slot, name));
  }

  refuseMerged({ node }: Place): EditCandidates {
    const line = this.outline.source.lineAt(node.aliasAt as number).number;
    this.refusal ??= `the field comes from the merge key on line ${line}, so it can only be given another value`;
    return [];
  }

  private allow(alias: YamlNode | undefined): boolean {
    if (!alias) return true;
    const { text, source } = this.outline;
    const where = `${text.slice(alias.start, alias.end)} on line ${source.lineAt(alias.start).number}`;
    this.refusal ??= `the alias ${where} repeats this value, and would change with it; edit the text, to change both or to part them`;
    return false;
  }
}
