// Finds where a text was typed, and its field's help. Only translators' files and tools show these, so the catalogs do
// not keep them, and the text's asset is read again.
import type { RangeOrFile } from "../diagnostics/diagnostic.js";
import { type Assets, rangeAtPath } from "../repo/assets.js";
import { EMPTY, type RecordEntry } from "../repo/catalog-entries.js";
import type { Project } from "../repo/project.js";
import type { DeclaredType } from "../repo/setup.js";
import { type MarkedText, markedTexts } from "../repo/texts/marks.js";
import { type Locate, locatorOf } from "../repo/typed/locate-value.js";
import { type Path, toPointer } from "../runtime/format/data/paths.js";
import type { TextUse } from "./extract.js";

interface ReadAsset {
  readonly entry: RecordEntry;
  readonly view: Assets | undefined;
  readonly locate: Locate | undefined;
  readonly marks: ReadonlyMap<string, MarkedText>;
}

export class TextDetails {
  /** Texts are asked about in order, so one asset is enough to remember. */
  private last: ReadAsset | undefined;

  constructor(private readonly project: Project) {}

  placeOf(use: TextUse): RangeOrFile {
    const { entry, text } = use;
    const { file } = entry.owner;
    if (text.range) return this.project.assets.scripts?.parse(file).tree?.source.range(...text.range) ?? file;
    const mark = this.markOf(use);
    return mark?.defaultOf?.rangeOf("default") ?? (mark && this.last?.locate?.(mark.path)) ?? text.writer?.[1] ?? file;
  }

  helpOf(use: TextUse): string | undefined {
    return use.text.range ? undefined : this.markOf(use)?.help;
  }

  private markOf({ type, entry, text, view }: TextUse): MarkedText | undefined {
    if (this.last?.entry !== entry || this.last.view !== view) this.last = this.read(type, entry, view);
    return this.last.marks.get(toPointer(text.writtenPath ?? text.path));
  }

  private read(type: string, entry: RecordEntry, view: Assets | undefined): ReadAsset {
    const assets = view ?? this.project.assets;
    const declared = assets.setup.types.get(type) as DeclaredType;
    const resolver = view ? view.resolverOf(type, true).forTarget() : assets.resolverOf(type);
    const resolved = resolver.resolve(entry);
    const asset = resolved && assets.check(resolver, entry, resolved);
    const marks = asset && declared.schema ? markedTexts(declared.schema, asset.value, asset.checked?.value) : EMPTY;
    const inTarget = view && asset && ((path: Path) => rangeAtPath({ ...asset, sourceMap: view.sourceMap }, path));
    return {
      entry,
      view,
      locate: inTarget ?? (resolved ? locatorOf(assets, declared, entry, resolved) : undefined),
      marks: new Map(marks.map((mark) => [toPointer(mark.path), mark])),
    };
  }
}
