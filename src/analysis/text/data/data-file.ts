// Finds the records of a data file for each source that reads it, in text that may be unfinished. A build drops all of
// a file that has a syntax error, so the catalogs cannot say what such a file holds.
import type { SourceText } from "../../../diagnostics/source-text.js";
import type { Node } from "../../../formats/document.js";
import type { Format } from "../../../formats/format.js";
import { readPartialDocument } from "../../../formats/read.js";
import type { Project } from "../../../repo/project.js";
import type { Source } from "../../../repo/setup.js";
import { readText } from "../../../repo/sources/read-source.js";
import { passesWhere, selectRecords } from "../../../repo/sources/select.js";
import { formatOfFile, sourceOfFile } from "../../../repo/sources/source-of-file.js";
import { WrittenRecord } from "./written-record.js";

/** The sources that read a file into the same document. */
export interface SourceGroup {
  readonly format: Format;
  readonly sources: [Source, ...Source[]];
}

export class DataFile {
  private known: WrittenRecord[] | undefined;

  /** Returns undefined unless some source reads the file in a format that text editors show. */
  static open(project: Project, file: string): DataFile | undefined {
    const groups = new Map<string, SourceGroup>();
    for (const { name, sources } of project.setup.types.values()) {
      for (const declared of sources) {
        const isRead = project.catalogs.get(name)?.files[declared.index]?.has(file);
        const format = isRead ? formatOfFile(declared, file) : undefined;
        if (!format?.typingsAt) continue;
        const source = sourceOfFile(declared, file);
        const { ini, json } = source.options;
        const id = JSON.stringify([
          format.name,
          format.isTable ? { ...source.options, where: undefined } : [ini, json],
        ]);
        if (!groups.get(id)?.sources.push(source)) groups.set(id, { format, sources: [source] });
      }
    }
    const [first] = groups.values();
    const text = first && readText(file, project.recorder, () => {}, first.sources[0].options);
    return text && new DataFile(project, text, [...groups.values()]);
  }

  private constructor(
    readonly project: Project,
    readonly text: SourceText,
    readonly groups: readonly SourceGroup[],
  ) {}

  /** The records that can be read from the text as it is. */
  get records(): readonly WrittenRecord[] {
    this.known ??= this.groups.flatMap(({ format, sources }) => {
      const { root } = readPartialDocument(this.text, format, sources[0].options);
      return root ? sources.flatMap((source) => this.recordsIn(root, source)) : [];
    });
    return this.known;
  }

  /** With `ignoresWhere`, the result also has the records that the source's `where` leaves out. */
  recordsIn(root: Node, source: Source, ignoresWhere = false): WrittenRecord[] {
    const selector = ignoresWhere && source.options.where ? withoutWhere(source) : source;
    const siblings: WrittenRecord[] = [];
    return selectRecords(root, selector, () => {}).map((selected) => {
      const record = new WrittenRecord(this.project, source, selected, siblings);
      if (!ignoresWhere || passesWhere(selected, source)) siblings.push(record);
      return record;
    });
  }
}

/** The copy takes the source's place in its type too, since `listedIn` looks for it there. */
function withoutWhere(source: Source): Source {
  const sources = [...source.type.sources];
  const copy = { ...source, type: { ...source.type, sources }, options: { ...source.options, where: undefined } };
  sources[source.index] = copy;
  return copy;
}
