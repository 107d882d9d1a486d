// Shows a project the editor's open documents in place of the files on disk.
import type { Disk } from "../files/disk.js";
import { Overlay, withFolders } from "../files/overlay.js";
import type { PathIndex } from "../files/path-index.js";
import { bytesOfEditorText, isTextFile } from "../formats/file-text.js";
import type { FileOptions } from "../formats/format.js";
import type { Setup } from "../repo/setup.js";
import { optionsOfFile, sourcesOfFile } from "../repo/sources/file-options.js";
import type { OpenDocument, OpenDocuments } from "./documents.js";

export class UnsavedFiles extends Overlay {
  /** The document that each path was last given, under `setup`. */
  private shown = new Map<string, OpenDocument>();
  private setup: Setup | undefined;

  constructor(
    disk: Disk,
    private readonly index: PathIndex,
  ) {
    super(disk);
  }

  /**
   * Takes the documents' texts, and returns the paths that may have changed. The setup says how each file is encoded,
   * so call this again when there is a new one.
   */
  show(documents: OpenDocuments, setup: Setup | undefined): Set<string> {
    const [before, hasNewSetup] = [this.shown, setup !== this.setup];
    this.setup = setup;
    this.shown = new Map(
      [...documents.values()].flatMap((each) => this.index.pathsOf(each.realPath).map((file) => [file, each])),
    );
    const changed = new Set<string>();
    for (const file of new Set([...before.keys(), ...this.shown.keys()])) {
      const document = this.shown.get(file);
      if (document === before.get(file) && !hasNewSetup) continue;
      const saved = this.savedBytes(file);
      const bytes = document && this.bytesOf(file, document.text, saved);
      // A folder may hold very many files, so it is listed again only if this file comes or goes.
      const changesListing = !saved && !!bytes !== this.unsaved.has(file);
      for (const path of changesListing ? withFolders(file) : [file]) changed.add(path);
      if (bytes) this.unsaved.set(file, bytes);
      else this.unsaved.delete(file);
    }
    return changed;
  }

  /** Returns how a file is decoded. A source's glob may match bake.json or a schema, which its options do not cover. */
  optionsOf(file: string): FileOptions | undefined {
    const { setup } = this;
    return setup && (!setup.reads.has(file) || isImportedSource(setup, file)) ? optionsOfFile(setup, file) : undefined;
  }

  /** Returns undefined for a file that counts only as it is saved: a plugin, which Node loads, or a workbook. */
  private bytesOf(file: string, text: string, saved: Uint8Array | undefined): Uint8Array | undefined {
    const options = this.optionsOf(file);
    const isCode = this.setup?.pluginCode.has(file) && !isImportedSource(this.setup, file);
    if (isCode || !isTextFile(file, options)) return undefined;
    return bytesOfEditorText(text, saved, options?.encoding);
  }

  private savedBytes(file: string): Uint8Array | undefined {
    try {
      return this.base.read(file)?.bytes;
    } catch {
      // The editor has the text, so it does not matter that the file cannot be read.
      return undefined;
    }
  }
}

function isImportedSource(setup: Setup, file: string): boolean {
  return setup.indirectCode.has(file) && sourcesOfFile(setup, file).length > 0;
}
