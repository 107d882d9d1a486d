// The three editors, behind one function.
import type { Node, ReadOptions } from "./document.js";
import type { Editor } from "./edit.js";
import { IniEditor } from "./ini/edit.js";
import { JsonEditor } from "./json/edit.js";
import type { Format } from "./read.js";
import { XmlEditor } from "./xml/edit.js";

/** `root` is the document that was read from `text`. */
export function editorOf(format: Format, text: string, root: Node | undefined, options: ReadOptions): Editor {
  if (format === "ini") return new IniEditor(text, root, options);
  return format === "xml" ? new XmlEditor(text, root) : new JsonEditor(text, root);
}
