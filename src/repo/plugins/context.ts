// A plugin's way to files: through the recorder, and with their texts kept, so that positions can point into them.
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
  ) {
    if (known) this.texts.set(known.file, known);
  }

  /** In a file that was not read as text, it is the file as a whole. */
  readonly rangeAt = ({ file, start, end }: PluginRange): SourceRange => {
    const source = this.texts.get(file) ?? new SourceText(projectPath(this.root, file), "");
    const within = (offset: number) => Math.max(0, Math.min(Math.trunc(offset) || 0, source.text.length));
    return source.range(within(start), within(end));
  };

  private text(file: string): SourceText | undefined {
    if (!this.texts.has(file)) {
      const path = projectPath(this.root, file);
      const bytes = this.recorder.read(path);
      this.texts.set(file, bytes && decodeSource(path, bytes, this.report));
    }
    return this.texts.get(file);
  }
}
