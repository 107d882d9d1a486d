// Says where a record's key comes from: its file's path, or one of its fields.
import { type Glob, pathBelow } from "../../files/glob.js";
import { keyNameOf, type Node } from "../../formats/document.js";
import { Fields } from "../../schema/bind/fields.js";
import type { Shape } from "../../schema/shape/shape.js";
import type { Source } from "../setup.js";
import { isOneAsset } from "./source-of-file.js";

/** Returns the key that a file's path gives, if the file is one asset and no field holds its key. */
export function keyOfFile(source: Source, file: string): string | undefined {
  if (source.hasKeyField || !isOneAsset(source, file)) return undefined;
  return keyOfPath(source.glob, file);
}

export function keyOfPath(glob: Glob, file: string): string {
  const path = pathBelow(glob.baseOf(file), file);
  const dot = path.lastIndexOf(".");
  return (dot > path.lastIndexOf("/") + 1 ? path.slice(0, dot) : path).normalize("NFC");
}

/** Returns the field that holds a record's key. `node` is the record, or the document that it is to be added to. */
export function keyFieldOf(
  { options, type: { shape } }: Source,
  node: Node | undefined,
): { readonly name: string; readonly shape?: Shape } | undefined {
  const column = keyNameOf(node);
  const name = column ?? options.key;
  if (name === undefined) return undefined;
  const fields = shape.object && Fields.of(shape.object);
  return (column === undefined ? fields?.exactly(name) : fields?.inAnyCase(name)) ?? { name };
}
