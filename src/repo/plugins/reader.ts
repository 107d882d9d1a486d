// Reads files for a plugin. Reads go through the recorder so that they count as dependencies, and the texts are kept so
// that a plugin's offsets can be turned into lines and columns.
import type { Report } from "../../diagnostics/diagnostic.js";
import { type SourceRange, SourceText } from "../../diagnostics/source-text.js";
import { projectFolder, projectPath } from "../../files/file-system.js";
import type { Recorder } from "../../files/recorder.js";
import { decodeSource } from "../../formats/encoding.js";
import type { PluginFiles, PluginRange } from "./api.js";

export class PluginReader {
  readonly files: PluginFiles = {
    read: (file) => this.text(file)?.text,
    readBytes: (file) => this.recorder.read(projectPath(this.root, file)),
    list: (folder) => [...this.recorder.list(projectFolder(this.root, folder))],
  };
  private readonly texts = new Map<string, SourceText | undefined>();

  constructor(
    private readonly root: string,
    private readonly recorder: Recorder,
    private readonly report: Report,
    known?: SourceText,
    private readonly encodingOf?: (file: string) => string | undefined,
  ) {
    if (known) this.texts.set(known.file, known);
  }

  /** Converts a plugin's range. If the plugin did not read the file as text, the result is the start of the file. */
  readonly rangeAt = ({ file, start, end }: PluginRange): SourceRange => {
    const source = this.texts.get(file) ?? new SourceText(projectPath(this.root, file), "");
    return source.range(within(source, start), within(source, end));
  };

  private text(file: string): SourceText | undefined {
    if (!this.texts.has(file)) {
      const path = projectPath(this.root, file);
      const bytes = this.recorder.read(path);
      this.texts.set(file, bytes && decodeSource(path, bytes, this.report, this.encodingOf?.(path)));
    }
    return this.texts.get(file);
  }
}

function within({ text }: SourceText, offset: number): number {
  return Math.max(0, Math.min(Math.trunc(offset) || 0, text.length));
}
