// Completes a data file. This file offers what a source's options decide: the fields of `where`, directives, parents,
// and the keys that an overlay names.
import { isGroup, type Member, type Node } from "../../../formats/document.js";
import { CARET, type TypedPart } from "../../../formats/typing.js";
import type { Source } from "../../../repo/setup.js";
import { passesWhere } from "../../../repo/sources/select.js";
import { writtenScalar } from "../../../schema/bind/members.js";
import { keysToOffer, MAX_COMPLETIONS } from "../key-completions.js";
import type { Completions } from "../text-service.js";
import { hasWord, type ScalarNode, textOf } from "./bindings.js";
import { completeBound } from "./bound-completions.js";
import { hasCaret, typedName, typedScalar, wordOfValue } from "./caret.js";
import type { DataFile } from "./data-file.js";
import { DIRECTIVE_HELP, DIRECTIVES, memberOfDirective, membersOf, nameOfDirective } from "./directives.js";
import { CompletionList, type DataOffer, type Word, wordIn } from "./offers.js";
import { completeOutside } from "./outer-completions.js";
import { assetOffer, keyOffers, type OfferContext, siblingOffer } from "./value-offers.js";
import type { WrittenRecord } from "./written-record.js";

export function completeData(file: DataFile, offset: number): Completions {
  const list = new CompletionList(file.text.text, offset);
  for (const { format, sources } of file.groups) {
    for (const typing of format.typingsAt?.(file.text, offset, sources[0].options) ?? []) {
      const { document } = typing;
      if (!document) continue;
      const found = sources.flatMap((source) => recordAtCaret(file, document, source) ?? []);
      const isColumn = typing.role === "name" && typing.isColumn;
      const chosen = found.filter(({ selected, source }) => isColumn || passesWhere(selected, source));
      for (const record of chosen) new RecordCompleter(list, record, typing).complete();
      if (chosen.length === 0) for (const record of found) new RecordCompleter(list, record, typing).completeWhere();
      for (const source of sources) completeOutside(list, document, source, typing);
    }
  }
  return list.completions;
}

/** Looks at every record whatever its `where`, since the field that decides may be the one being typed. */
function recordAtCaret(file: DataFile, document: Node, source: Source): WrittenRecord | undefined {
  const isTyped = (word: Member | ScalarNode) => ("name" in word ? word.name : textOf(word)).includes(CARET);
  return file.recordsIn(document, source, true).find(({ selected }) => hasWord(selected, isTyped));
}

class RecordCompleter {
  private readonly context: OfferContext;

  constructor(
    private readonly list: CompletionList,
    private readonly record: WrittenRecord,
    private readonly typing: TypedPart,
  ) {
    this.context = { project: record.project, list, record };
  }

  complete(): void {
    const { record, typing, context } = this;
    const { bound } = record;
    if (record.source.options.overlay) this.completePatchedKey();
    if (bound) completeBound(context, bound, typing);
    if (typing.role === "value") this.completeDirectiveValue();
    const own = typing.role === "name" ? membersOf(record).find(hasCaret) : undefined;
    const typed = bound && typedName(bound);
    if (own && !typed?.object.path.length) this.list.add(typing, wordIn(own.name) as Word, this.directiveOffers());
  }

  /** Offers the fields and values by which the source would take a record that no source takes yet. */
  completeWhere(): void {
    const { list, typing, record } = this;
    const { node } = record.selected;
    const { type, options } = record.source;
    if (!isGroup(node)) return;
    for (const [name, values] of Object.entries(options.where ?? {})) {
      const written = writtenScalar(node, type.shape, name);
      const word = wordIn(written?.kind === "text" || written?.kind === "literal" ? textOf(written) : "");
      if (word)
        list.add(
          typing,
          word,
          [values].flat().map((value) => ({ value, kind: "member", detail: type.name })),
        );
      const typed = written || typing.role !== "name" ? undefined : node.members.find(hasCaret);
      const value = type.shape.object?.fields.get(name)?.sourceName ?? name;
      if (typed) list.add(typing, wordIn(typed.name) as Word, [{ value, kind: "field", name: { holds: "value" } }]);
    }
  }

  private directiveOffers(): DataOffer[] {
    const { options } = this.record.source;
    return DIRECTIVES.flatMap((directive): DataOffer[] => {
      const value = nameOfDirective(this.record, directive);
      if (value === undefined || memberOfDirective(this.record, directive)) return [];
      const form = options[directive] === undefined ? "attribute" : undefined;
      return [{ value, kind: "keyword", help: DIRECTIVE_HELP[directive], name: { holds: "value", form } }];
    });
  }

  private completeDirectiveValue(): void {
    const { list, typing, record } = this;
    const mark = memberOfDirective(record, "abstract");
    const flag = mark && wordOfValue(mark);
    if (flag)
      list.add(
        typing,
        flag,
        [true, false].map((value) => ({ value, kind: "value" })),
      );
    const typed = record.directives.parents.find(({ key }) => key.includes(CARET));
    const word = typed && wordIn(typed.key, typed.node.kind === "text" ? "," : undefined);
    if (word) list.add(typing, word, this.parentOffers(word.before));
  }

  /** Templates come first. The record itself and its descendants are left out, since they would make a cycle. */
  private parentOffers(typed: string): DataOffer[] {
    const { record, list } = this;
    const { catalog, project, source, entry } = record;
    const taken = new Set(record.directives.parents.map(({ key }) => key));
    const names = [record.read?.key, record.read?.alias?.key].filter((name) => name !== undefined);
    const descendants = new Set(entry ? [entry] : names.flatMap((name) => [...catalog.names.childrenNaming(name)]));
    for (const each of descendants) {
      if (descendants.size > MAX_COMPLETIONS) break;
      for (const child of catalog.names.childrenOf(each)) descendants.add(child);
    }
    const { assets, isIncomplete } = keysToOffer(project, [source.type.name], typed, (each) => !descendants.has(each));
    if (isIncomplete) list.markIncomplete();
    // A long list is searched by key, which would miss a record that is typed by its alias.
    const aliased = isIncomplete
      ? catalog.names.aliasedStartingWith(typed).filter((each) => !descendants.has(each))
      : [];
    const entries = [...aliased.map((each) => ({ type: source.type.name, entry: each })), ...assets];
    const siblings = record.isUncatalogued ? record.siblings.filter((each) => each !== record) : [];
    const offers = [
      ...entries.map((asset) => assetOffer(asset, catalog.names.nameAsParent(asset.entry))),
      ...siblings.flatMap((each) => (each.read ? siblingOffer(each, each.read.alias?.key ?? each.read.key) : [])),
    ];
    const isTemplate = ({ kind }: DataOffer) => Number(kind === "template");
    return offers.filter(({ value }) => !taken.has(String(value))).sort((a, b) => isTemplate(b) - isTemplate(a));
  }

  /** In an overlay, a record's key is most often that of an asset from an earlier source. */
  private completePatchedKey(): void {
    const { record, typing, list } = this;
    const { bound, keyField, selected, source, project } = record;
    const typed = bound && keyField !== undefined ? typedScalar(bound) : undefined;
    const isNamed = keyField === undefined && selected.node.kind !== "element";
    const word = isNamed
      ? wordIn(selected.members[0]?.name ?? "")
      : String(typed?.scalar.path) === keyField && typed?.word;
    if (!word) return;
    const offers = keyOffers({ project, list }, [source.type.name], word.before);
    const earlier = offers.filter(({ value }) => (record.catalog.get(String(value))?.owner.source ?? 0) < source.index);
    list.add(
      typing,
      word,
      earlier.map((offer) => ({ ...offer, name: { holds: "object" } })),
    );
  }
}
