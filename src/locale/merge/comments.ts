// Words the comments that tell a translator about a text: its help, its limits and its place.
import { positionOf } from "../../diagnostics/diagnostic.js";
import { count } from "../../diagnostics/phrases.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { ProjectText } from "../extract.js";
import type { PoComments } from "../po/entries.js";

/** The result is kept, since finding it reads the text's file, and every language asks for it. */
export const commentsFor = oncePer((text: ProjectText): Pick<PoComments, "help" | "places"> => {
  const place = text.place();
  const { file, line } = positionOf(place);
  const help = [
    ...(text
      .help()
      ?.trim()
      .split(/\s*[\r\n]\s*/) ?? []),
    text.kind === "icu" ? "This is an ICU message." : "",
    text.maxLength === undefined ? "" : `It may have at most ${count(text.maxLength, "character")}.`,
  ];
  return { help: help.filter((each) => each !== ""), places: [typeof place === "string" ? file : `${file}:${line}`] };
});
