// An alias lets several records share one written value. A rename or a migration makes the same change in many places,
// so it changes such a value once, where it is typed, unless some record has the value and is not meant to change.
import { Recorder } from "../files/recorder.js";
import { isGroup, type Member, type Node } from "../formats/document.js";
import type { Editor } from "../formats/edit.js";
import type { Project } from "../repo/project.js";
import { readSource } from "../repo/sources/read-source.js";
import type { OpenFile } from "./open-file.js";
import type { Transaction } from "./transaction.js";

/** A name or a scalar, as one record has it. */
type Part = Member | Node;

/** Returns a function that gives the editor for each of the `changed` parts, which all get the same change. */
export function editorsFor(
  { setup, catalogs }: Project,
  transaction: Transaction,
  { editor, file }: OpenFile,
  changed: readonly Part[],
): (part: Part) => Editor {
  const { atOriginals } = editor;
  if (!atOriginals) return () => editor;
  const idOf = ({ start, copyId }: Part) => `${start} ${copyId}`;
  const ids = new Set(changed.map(idOf));
  const staying = new Set<number>();
  const visit = (part: Part) => {
    if ("name" in part || part.kind === "literal") if (!ids.has(idOf(part))) staying.add(part.start);
    if ("name" in part) visit(part.value);
    else for (const inner of isGroup(part) ? part.members : part.kind === "list" ? part.items : []) visit(inner);
  };
  for (const { name, sources } of setup.types.values()) {
    for (const source of sources.filter(({ index }) => catalogs.get(name)?.filesOf(index).has(file)))
      for (const { traced } of readSource(source, file, new Recorder(transaction)).records)
        visit(traced.members[0] ?? traced.node);
  }
  return ({ start }) => (staying.has(start) ? editor : atOriginals);
}
