// Checks the options of a source that say how its files' text is read: `encoding` and `json`.

import type { Hint } from "../../diagnostics/diagnostic.js";
import { either, quote } from "../../diagnostics/phrases.js";
import { knownEncoding } from "../../formats/encoding.js";
import { otherFormats } from "../../formats/registry.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { SourceOptions } from "../project-file.js";

export function checkTextOptions(
  { encoding, json, files, format }: SourceOptions,
  refuse: (path: Path, message: string, ...hints: Hint[]) => void,
): void {
  if (encoding !== undefined && knownEncoding(encoding) === undefined) {
    const hint = "some names are windows-1252, windows-1251, shift_jis, gbk, big5, euc-kr and utf-16le";
    refuse(["encoding"], `${quote(encoding)} is no encoding that bake can read and write`, hint);
  }
  const others = json?.lenient ? otherFormats("json", [files].flat(), format) : undefined;
  if (others) refuse(["json", "lenient"], `"json.lenient" is for JSON, and this source's files are ${either(others)}`);
}
