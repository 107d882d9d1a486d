// Writes the header of a PO file. It holds no date, so that writing a file twice gives the same bytes.
import { insertion, type TextEdit } from "../../diagnostics/text-edit.js";
import { changeEntry, lineEndOf, newEntryText } from "./edit.js";
import { headerField, type PoFile } from "./entries.js";

const CONTENT_TYPE = "Content-Type: text/plain; charset=UTF-8";

/** Returns a header with the fields that `msgfmt -c` asks for. The template's `language` is empty. */
export function headerText(language: string, lineEnd = "\n"): string {
  const fields = [
    ...["Project-Id-Version", "PO-Revision-Date", "Last-Translator", "Language-Team"].map((name) => `${name}: `),
    `Language: ${language.replaceAll("-", "_")}`,
    "MIME-Version: 1.0",
    CONTENT_TYPE,
    "Content-Transfer-Encoding: 8bit",
  ];
  return newEntryText({ source: "", translation: `${fields.join("\n")}\n` }, lineEnd) + lineEnd;
}

/** Gives a file a header, or its header a charset, since gettext's tools cannot tell that it is UTF-8 without one. */
export function mendHeader(file: PoFile, language: string): TextEdit[] {
  const lineEnd = lineEndOf(file);
  if (!file.header) return [insertion(0, headerText(language, lineEnd) + lineEnd)];
  return /charset\s*=\s*(?!CHARSET)\w/.test(headerField(file, "Content-Type") ?? "") ? [] : declareUtf8(file);
}

/** Makes the header, if there is one, name UTF-8 as the file's charset. */
export function declareUtf8(file: PoFile): TextEdit[] {
  const { header } = file;
  if (!header || /charset=UTF-8\b/i.test(headerField(file, "Content-Type") ?? "")) return [];
  const fields = header.translation.split("\n").filter((line) => line !== "" && !/^Content-Type:/i.test(line));
  return changeEntry(file, header, { translation: `${[...fields, CONTENT_TYPE].join("\n")}\n` });
}
