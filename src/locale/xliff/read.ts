// Reads the units of an XLIFF file, of version 1.x or 2.x, as translators' tools save it.
import { error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { isLfsPointer, lfsPointerError } from "../../diagnostics/lfs-pointer.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import { type GroupNode, reservedAttribute } from "../../formats/document.js";
import { decodeSource } from "../../formats/encoding.js";
import { readDocument } from "../../formats/read.js";
import { XML_FORMAT } from "../../formats/xml/format.js";
import { attributeOf, childrenOf, contentOf, descendantsOf, tagOf } from "./elements.js";
import { InlineCodes } from "./inline.js";
import { EXPORTED, type XliffUnit } from "./unit.js";

export interface ImportedUnit extends XliffUnit {
  /** The range of the unit's name in its start tag. */
  readonly range: SourceRange;
  /** The language that the file says the translation is in. */
  readonly language: string | undefined;
  /** The `workDigest` that the unit was exported with. */
  readonly exported: string | undefined;
  /** False if a tool was free to break and indent the texts. */
  readonly preservesSpace: boolean;
}

type Scope = Pick<ImportedUnit, "language" | "preservesSpace">;
type Texts = Pick<XliffUnit, "source" | "translation" | "isFuzzy">;

const UNFINISHED = /^(?:new|initial|needs-.*)$/;
const SUGGESTED = /^(?:fuzzy-match|leveraged-mt|(?:mt|tm)-suggestion|rejected-.*)$/;

/** Returns undefined after reporting an error. A unit that cannot be understood is left out, with a warning. */
export function readXliff(file: string, bytes: Uint8Array, report: Report): ImportedUnit[] | undefined {
  if (isLfsPointer(bytes)) report(lfsPointerError(file));
  const text = isLfsPointer(bytes) ? undefined : decodeSource(file, bytes, report);
  const root = text && (readDocument(text, XML_FORMAT, report) as GroupNode | undefined);
  if (!root) return undefined;
  if (tagOf(root) !== "xliff") {
    report(error("syntax", nameRangeOf(root), "this is no XLIFF file, since its root element is not <xliff>"));
    return undefined;
  }
  const unitsIn = (element: GroupNode, outer: Scope): ImportedUnit[] => {
    if (attributeOf(element, "translate") === "no" && childrenOf(element, "source", "segment").length > 0) return [];
    if (attributeOf(element, "restype") === "x-gettext-domain-header") return [];
    const scope = scopeOf(element, outer);
    if (["trans-unit", "unit"].includes(tagOf(element))) return readUnit(element, scope, report);
    return childrenOf(element, "file", "body", "group", "trans-unit", "unit").flatMap((child) => unitsIn(child, scope));
  };
  return unitsIn(root, { language: undefined, preservesSpace: false });
}

function scopeOf(element: GroupNode, outer: Scope): Scope {
  const space = reservedAttribute(element, "xml:space")?.value.text;
  return {
    language: attributeOf(element, "target-language") || attributeOf(element, "trgLang") || outer.language,
    preservesSpace: space === undefined ? outer.preservesSpace : space === "preserve",
  };
}

function readUnit(unit: GroupNode, scope: Scope, report: Report): ImportedUnit[] {
  const codes = new InlineCodes(unit);
  const texts = tagOf(unit) === "unit" ? joinedSegments(unit, codes) : textsOfTransUnit(unit, codes);
  if (codes.unknown) {
    const message = "the file does not say what text this code stands for, so its unit is left out";
    const hint = "have the translator's tool save the file in its original form";
    if (descendantsOf(unit, "target").length > 0)
      report(warning("cannot-edit", nameRangeOf(codes.unknown), message, hint));
    return [];
  }
  const notes = [...childrenOf(unit, "note"), ...childrenOf(childrenOf(unit, "notes")[0], "note")];
  const kindOf = (note: GroupNode) => attributeOf(note, "from") ?? attributeOf(note, "category") ?? "";
  const linesOf = (some: GroupNode[]) => some.flatMap((note) => contentOf(note).match(/\S(?:.*\S)?/g) ?? []);
  const [target] = descendantsOf(unit, "target");
  const locations = childrenOf(unit, "context-group").filter((group) => attributeOf(group, "purpose") === "location");
  return [
    {
      ...(target ? scopeOf(target, scope) : scope),
      ...texts,
      id: attributeOf(unit, "id") ?? "",
      context: attributeOf(unit, "resname") ?? attributeOf(unit, "name"),
      remarks: linesOf(notes.filter((note) => !["developer", "location"].includes(kindOf(note)))),
      places: [
        ...locations.map((group) => linesOf(childrenOf(group, "context")).join(":")),
        ...linesOf(notes.filter((note) => kindOf(note) === "location")),
      ],
      exported: attributeOf(unit, EXPORTED),
      range: nameRangeOf(unit),
    },
  ];
}

/** A target of XLIFF 1.2 is whole, and only marks where its segments are. */
function textsOfTransUnit(unit: GroupNode, codes: InlineCodes): Texts {
  const [[source], [target]] = [childrenOf(unit, "source"), childrenOf(unit, "target")];
  const segmentsIn = (element?: GroupNode) =>
    descendantsOf(element, "mrk").filter((mark) => attributeOf(mark, "mtype") === "seg");
  const segments = segmentsIn(target);
  const filled = segments.filter((segment) => codes.textOf(segment) !== "").length;
  const lacksSegments =
    segments.length > 0 && filled < Math.max(segments.length, segmentsIn(childrenOf(unit, "seg-source")[0]).length);
  const [state, approved] = [attributeOf(target, "state"), attributeOf(unit, "approved")];
  const isSuggested = approved !== "yes" && SUGGESTED.test(attributeOf(target, "state-qualifier") ?? "");
  return {
    source: source ? codes.textOf(source) : "",
    translation: target && (segments.length === 0 || filled > 0) ? codes.textOf(target) : "",
    isFuzzy: lacksSegments || (state === undefined ? approved === "no" || isSuggested : UNFINISHED.test(state)),
  };
}

/** A unit of XLIFF 2 is its segments and what lies between them. A target may have another place in their order. */
function joinedSegments(unit: GroupNode, codes: InlineCodes): Texts {
  const parts = childrenOf(unit, "segment", "ignorable").map((part, index) => {
    const [source, target] = ["source", "target"].map((tag) => childrenOf(part, tag)[0]);
    return {
      isSegment: tagOf(part) === "segment",
      source: source ? codes.textOf(source) : "",
      target: target && codes.textOf(target),
      order: Number(attributeOf(target, "order") ?? index + 1),
      isUnfinished: UNFINISHED.test(attributeOf(part, "state") ?? ""),
    };
  });
  const segments = parts.filter(({ isSegment }) => isSegment);
  const targets = parts
    .toSorted((a, b) => a.order - b.order)
    .map(({ isSegment, source, target }) => (isSegment ? target || source : (target ?? source)));
  return {
    source: parts.map(({ source }) => source).join(""),
    translation: segments.some(({ target }) => target) ? targets.join("") : "",
    isFuzzy: segments.some(({ source, target, isUnfinished }) => isUnfinished || (!target && source.trim() !== "")),
  };
}

function nameRangeOf({ source, start, tag = "" }: GroupNode): SourceRange {
  return source.range(start + 1, start + 1 + tag.length);
}
