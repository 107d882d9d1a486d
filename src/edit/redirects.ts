// Keeps the redirects in bake.json in step with a rename.

import { PROJECT_FILE } from "../files/file-system.js";
import type { Overlay } from "../files/overlay.js";
import type { GroupNode, WrittenValue } from "../formats/document.js";
import { applyEdits, type Draft } from "../formats/edit.js";
import { editorOf } from "../formats/editors.js";
import { decodeSource, encodeLike } from "../formats/encoding.js";
import { readDocument } from "../formats/read.js";
import type { Project } from "../repo/project.js";

/** Those that led to the old key lead to the new one, so that no redirect leads to another. */
export function redirect(
  { setup }: Project,
  overlay: Overlay,
  type: string,
  old: string,
  key: string,
  leavesOne: boolean,
): void {
  for (const [from, to] of Object.entries(setup.file.redirects[type] ?? {})) {
    if (to.normalize("NFC") === old)
      write(overlay, ["redirects", type, from], from.normalize("NFC") === key ? undefined : key);
  }
  if (leavesOne) write(overlay, ["redirects", type, old], key);
}

/** Undefined removes it. */
function write(overlay: Overlay, path: readonly string[], key: string | undefined): void {
  const bytes = overlay.read(PROJECT_FILE)?.bytes as Uint8Array;
  const source = decodeSource(PROJECT_FILE, bytes, () => {}) as NonNullable<ReturnType<typeof decodeSource>>;
  const root = readDocument(source, "json", () => {}) as GroupNode;
  const editor = editorOf("json", source.text, root, {});
  const trail: WrittenValue[] = [{ node: root, members: [] }];
  for (const step of path) {
    const member = ((trail.at(-1) as WrittenValue).node as GroupNode).members.find(({ name }) => name === step);
    if (!member) break;
    trail.push({ node: member.value, members: [member] });
  }
  const spot = trail.at(-1) as WrittenValue;
  const [name, ...inner] = path.slice(trail.length - 1);
  const value = inner.reduceRight(
    (draft: Draft, step): Draft => ({ kind: "object", fields: [{ name: step, value: draft }] }),
    { kind: "scalar", value: key ?? null },
  );
  const [edits = []] =
    key === undefined
      ? editor.remove(spot)
      : name === undefined
        ? editor.setScalar(spot, key, "")
        : editor.addField(trail, { name, value });
  overlay.unsaved.set(PROJECT_FILE, encodeLike(bytes, applyEdits(source.text, edits) as string));
}
