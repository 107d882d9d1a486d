// Opens the files that a rename changes, and collects the mentions of the key in each. Sources that read different
// sheets of a workbook have different texts of it, so a file is opened once for each of its texts.
import type { AssetEntry } from "../analysis/find.js";
import type { SourceText } from "../diagnostics/source-text.js";
import type { Project } from "../repo/project.js";
import type { KeyOccurrence } from "./keys.js";
import { type OpenFile, openFileOf } from "./open-file.js";
import type { Transaction } from "./transaction.js";

export interface FileOccurrences {
  readonly file: OpenFile;
  readonly occurrences: KeyOccurrence[];
}

export class OpenTexts {
  private readonly byPath = new Map<string, FileOccurrences[]>();
  /** Remembers the answers of `open`, since comparing two long texts takes time. */
  private readonly bySource = new Map<SourceText, FileOccurrences | undefined>();
  /** The catalogs' entries of the files that `open` has tried. */
  private readonly tried = new Set<object>();

  constructor(
    private readonly project: Project,
    private readonly transaction: Transaction,
  ) {}

  add(file: OpenFile): FileOccurrences {
    const known = this.withText(file);
    if (known) return known;
    const added = { file, occurrences: [] };
    this.byPath.set(file.file, [...(this.byPath.get(file.file) ?? []), added]);
    return added;
  }

  /** Returns the file with this text, if it is open already or is the file of one of the records. */
  open(source: SourceText, records: readonly AssetEntry[]): FileOccurrences | undefined {
    let found = this.bySource.get(source) ?? this.withText(source);
    for (const record of records) {
      const { owner } = record.entry;
      if (found) break;
      if (owner.file !== source.file || this.tried.has(owner)) continue;
      this.tried.add(owner);
      this.add(openFileOf(this.project, this.transaction, record));
      found = this.withText(source);
    }
    this.bySource.set(source, found);
    return found;
  }

  all(): FileOccurrences[] {
    return [...this.byPath.values()].flat();
  }

  private withText({ file, text }: Pick<SourceText, "file" | "text">): FileOccurrences | undefined {
    return this.byPath.get(file)?.find((each) => each.file.text === text);
  }
}
