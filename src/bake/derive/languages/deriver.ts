// Derives the packs of each language from the catalogs' texts and the PO files. The work is cut into pieces, each named
// by a hash of all that it is made from, and a piece that the last build had is not made again.
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { digestOf } from "../../../files/digest.js";
import { misnamedFileWarning, withFallbacks } from "../../../locale/languages.js";
import { languageRules } from "../../../locale/rules.js";
import { onePerEntry } from "../../../locale/translator.js";
import type { Catalog } from "../../../repo/catalog.js";
import type { LanguageOptions } from "../../../repo/options/languages.js";
import type { Project } from "../../../repo/project.js";
import { compareUtf8 } from "../../../runtime/format/data/utf8.js";
import { LANGUAGES_FORMAT, type PackListing } from "../../../runtime/format/manifest.js";
import { packTranslations, packUntranslated } from "../../pack/language-packs.js";
import type { ShippedPack } from "../../pack/shipped-packs.js";
import type { DeriveContext, DeriveResult } from "../step.js";
import { type OpenPoFile, PoFiles, type PoReading } from "./po-files.js";
import { cutIntoRuns, messagesOf, startsRun, type TextRun, TypeRuns } from "./text-runs.js";
import { translateRun } from "./translate-run.js";

interface Piece {
  /** The packs, or undefined if only a check has made the piece. */
  readonly packs: readonly PackListing[] | undefined;
  readonly untranslated?: readonly number[];
  /** The names of the pieces that this one joins, which are kept as long as it is. */
  readonly parts?: readonly string[];
  readonly diagnostics?: readonly Diagnostic[];
}

export interface StoredLanguages {
  readonly readings: [language: string, reading: PoReading][];
  readonly pieces: [id: string, piece: Piece][];
}

export class LanguageDeriver {
  private readonly poFiles: PoFiles;
  private readonly runsByCatalog = new WeakMap<Catalog, TypeRuns>();
  private pieces: Map<string, Piece>;
  /** The pieces of the build under way, which replace `pieces` when it ends. */
  private newPieces = new Map<string, Piece>();
  /** The packs that the out folder did not have when they were last needed, by file. */
  private readonly unpublished = new Map<string, ShippedPack>();

  constructor(project: Project, stored: StoredLanguages | undefined) {
    this.poFiles = new PoFiles(project, stored?.readings);
    this.pieces = new Map(stored?.pieces);
  }

  derive(context: DeriveContext, options: LanguageOptions): DeriveResult {
    const { recorder } = context.project;
    const runs = this.runsOf(context);
    const needed = [...new Set(options.baked.flatMap((language) => filesOf(options, language)))];
    this.poFiles.keepOnly(needed);
    const files = new Map(needed.map((language) => [language, this.poFiles.open(options, language)]));
    this.newPieces = new Map();
    const others = options.baked.map((tag) => {
      const own = filesOf(options, tag).map((language) => files.get(language) as OpenPoFile);
      const packs = this.piecesOf(tag, own, runs, context).flatMap((piece) => piece.packs ?? []);
      return { tag, rules: languageRules(tag), packs: packs.map((pack) => this.shipped(pack, context)) };
    });
    const diagnostics = [
      ...needed.flatMap((language) => misnamedFileWarning(options, language, recorder)),
      ...[...files.values()].flatMap((file) => file.diagnostics),
      ...onePerEntry([...this.newPieces.values()].flatMap((piece) => piece.diagnostics ?? [])),
    ];
    // If a file changed while it was read, a piece may not be what its name says. The build then starts over.
    if (!recorder.hasChanges) this.pieces = this.newPieces;
    const wanted = new Set(
      this.unpublished.size > 0 ? others.flatMap(({ packs }) => packs.map(({ file }) => file)) : [],
    );
    for (const [file, pack] of this.unpublished)
      if (!wanted.has(file) || context.isPublished(pack)) this.unpublished.delete(file);
    const source = { tag: options.source, rules: languageRules(options.source) };
    return { files: [], diagnostics, languages: { format: LANGUAGES_FORMAT, source, others } };
  }

  /** Writes the tables of the PO files to the cache folder, and returns the rest of what the next process needs. */
  save(): StoredLanguages {
    this.poFiles.saveTables();
    return { readings: [...this.poFiles.readings], pieces: [...this.pieces] };
  }

  private runsOf({ project: { setup, catalogs }, evaluation: { reachable } }: DeriveContext): TextRun[] {
    return [...setup.kinds.keys()].flatMap((type) => {
      const catalog = catalogs.get(type) as Catalog;
      const runs = this.runsByCatalog.get(catalog) ?? new TypeRuns(type, catalog);
      this.runsByCatalog.set(catalog, runs);
      return runs.update(setup.packages, reachable && (reachable.get(type) ?? new Set()));
    });
  }

  private piecesOf(language: string, files: readonly OpenPoFile[], runs: readonly TextRun[], context: DeriveContext) {
    const inputs = digestOf(JSON.stringify([language, files.map(({ file, digest }) => [file, digest])]));
    const untranslated = new Map<string, [TextRun, Piece][]>();
    const pieces = runs.map((run) => {
      const piece = this.piece(`${inputs} ${run.digest}`, context, () => {
        const { assets, ...found } = translateRun(run, files);
        const group = { language, type: run.type, package: run.package };
        return { ...found, packs: context.checkOnly ? undefined : this.hold(packTranslations(group, assets)) };
      });
      if (piece.untranslated?.length && !untranslated.get(run.package)?.push([run, piece]))
        untranslated.set(run.package, [[run, piece]]);
      return piece;
    });
    if (context.checkOnly) return pieces;
    return [
      ...pieces,
      ...[...untranslated].flatMap(([name, parts]) => this.untranslated(language, name, parts, context)),
    ];
  }

  /** Returns the piece that lists a package's untranslated messages. Only the runs of them that differ are encoded. */
  private untranslated(language: string, name: string, parts: readonly [TextRun, Piece][], context: DeriveContext) {
    const group = { language, package: name };
    const idOf = (content: unknown) => digestOf(JSON.stringify([group, content]));
    return this.piece(idOf(parts.map(([run, piece]) => [run.digest, piece.untranslated])), context, () => {
      const messages = parts.flatMap(
        ([run, piece]) => piece.untranslated?.map((i) => messagesOf(run)[i] as string) ?? [],
      );
      const runs = cutIntoRuns([...new Set(messages)].sort(compareUtf8), (message) => startsRun(message, 1));
      const pieces = runs.map((run) =>
        this.piece(idOf(run), context, () => ({ packs: this.hold(packUntranslated(group, run)) })),
      );
      return { packs: pieces.flatMap(({ packs }) => packs ?? []), parts: runs.map(idOf) };
    });
  }

  /** Returns the piece with that name, and calls `make` unless the last build had it and its packs are at hand. */
  private piece(id: string, { checkOnly, isPublished, heartbeat }: DeriveContext, make: () => Piece): Piece {
    heartbeat?.();
    const known = this.pieces.get(id);
    const isWhole = checkOnly || known?.packs?.every((pack) => isPublished(pack) || this.unpublished.has(pack.file));
    const piece = known && isWhole ? known : make();
    this.newPieces.set(id, piece);
    for (const part of piece === known ? (piece.parts ?? []) : [])
      this.newPieces.set(part, this.pieces.get(part) as Piece);
    return piece;
  }

  private hold(packs: readonly ShippedPack[]): PackListing[] {
    for (const pack of packs) this.unpublished.set(pack.file, pack);
    return packs.map(({ bytes: _, ...listing }) => listing);
  }

  private shipped(listing: PackListing, { isPublished }: DeriveContext): ShippedPack {
    const held = isPublished(listing) ? undefined : this.unpublished.get(listing.file);
    return { ...listing, bytes: () => held?.bytes() };
  }
}

/** Returns the languages whose PO files a language is translated from, in order. */
function filesOf(options: LanguageOptions, language: string): string[] {
  return options.others.includes(language) ? withFallbacks(options, language) : [];
}
