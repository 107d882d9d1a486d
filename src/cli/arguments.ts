// These functions parse the JSON pointers and JSON values that are typed on the command line.
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { quote } from "../diagnostics/phrases.js";
import { JsonFile } from "../formats/json/file.js";
import { fromPointer, type Path } from "../runtime/format/data/paths.js";

export function pathOf(pointer: string): Path {
  if (pointer === "" || pointer.startsWith("/")) return fromPointer(pointer);
  throw new Failure(`a JSON pointer starts with a slash, as in /${pointer.replaceAll(".", "/")}`);
}

export function parseValue(json: string): unknown {
  const diagnostics: Diagnostic[] = [];
  const read = JsonFile.read("the value", Buffer.from(json), (diagnostic) => diagnostics.push(diagnostic));
  if (read) return read.value;
  const hint = /^\s*[[{"]/.test(json)
    ? diagnostics.find(isError)?.message
    : `text is written in quotes, as '${quote(json)}'`;
  throw new Failure(`the value is not JSON: ${hint}`);
}
