// Checks that a source with options for INI can hold INI files. `ini.inlineComments` and `ini.escapes` are allowed on
// any source, since projects that have them there must keep working.
import { formatsOfGlobs } from "../../formats/registry.js";
import type { SourceOptions } from "../project-file.js";
import type { RefuseOption } from "./check.js";

export function checkIniOptions(source: SourceOptions, refuse: RefuseOption): void {
  const { files, format, listedIn, records, ini } = source;
  const formats = formatsOfGlobs([files].flat(), format);
  const other = formats?.every(({ isTable, rules }) => isTable || !rules.reopensObjects) ? formats[0] : undefined;
  const refuseForFormat = (...path: string[]) => {
    const message = `${path.join(".")} is for INI files, and this source's are ${other?.label}`;
    refuse(path, message, 'remove it, or give the source "format": "ini" if its files are INI');
  };
  if (other && ini?.multiline !== undefined) refuseForFormat("ini", "multiline");
  if (other && ini?.strayLines !== undefined) refuseForFormat("ini", "strayLines");
  if (listedIn === undefined) return;
  if (other) refuseForFormat("listedIn");
  else if (typeof listedIn !== "string" && !listedIn.every((name) => /^!./.test(name)))
    refuse(
      ["listedIn"],
      'a list in listedIn names the indexes whose sections are not taken, so each starts with "!"',
      "to take the sections of several indexes, give each a source of its own",
    );
  else if (records !== undefined && !/^\/*\*\/*$/.test(records))
    refuse(
      ["listedIn"],
      'listedIn chooses among all of a file\'s sections, so "records" must be "/*"',
      'leave "records" out',
    );
}
