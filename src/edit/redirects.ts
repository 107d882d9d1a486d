// A redirect in bake.json lets an old key go on working. This file keeps the redirects in step with renames and
// deletions.
import type { AssetEntry } from "../analysis/find.js";
import type { GroupNode, WrittenValue } from "../formats/document.js";
import type { NewValue } from "../formats/edit.js";
import type { Project } from "../repo/project.js";
import { refersTo } from "../repo/typed/uses.js";
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import { contentPathOf, innermostTypeOf } from "../runtime/format/bytecode/types.js";
import { openProjectFile } from "./project-file.js";
import type { Transaction } from "./transaction.js";

/**
 * Tells whether saves are likely to hold an asset's key. A saved world names scripts and the assets in their variables,
 * and a type that has no sources is usually one that the game saves.
 */
export function mayBeSaved({ setup, catalogs }: Project, { type, entry }: AssetEntry): boolean {
  if (entry.isAbstract) return false;
  if (type === SCRIPT_TYPE) return true;
  if ([...setup.types.values()].some(({ sources, schema }) => sources.length === 0 && refersTo(schema, type)))
    return true;
  return [...(catalogs.get(SCRIPT_TYPE)?.entries() ?? [])].some(({ script }) =>
    script?.declarations.variables.some((variable) => contentPathOf(innermostTypeOf(variable.type))[0] === type),
  );
}

/** Points the redirects to the old key at the new one, so that no redirect leads to another. */
export function updateRedirects(
  { setup }: Project,
  transaction: Transaction,
  type: string,
  old: string,
  key: string,
  addsRedirect: boolean,
): void {
  for (const [from, to] of Object.entries(setup.file.redirects[type] ?? {})) {
    if (to.normalize("NFC") === old)
      setRedirect(transaction, ["redirects", type, from], from.normalize("NFC") === key ? undefined : key);
  }
  if (addsRedirect) setRedirect(transaction, ["redirects", type, old], key);
}

/** Removes the redirects that lead to a key. */
export function dropRedirects({ setup }: Project, transaction: Transaction, type: string, key: string): void {
  for (const [from, to] of Object.entries(setup.file.redirects[type] ?? {}))
    if (to.normalize("NFC") === key) setRedirect(transaction, ["redirects", type, from], undefined);
}

/** Sets the member of bake.json at `path` to `key`, or removes the member if `key` is undefined. */
function setRedirect(transaction: Transaction, path: readonly string[], key: string | undefined): void {
  const { source, root, editor } = openProjectFile(transaction);
  const chain: WrittenValue[] = [{ node: root, members: [] }];
  for (const step of path) {
    const member = ((chain.at(-1) as WrittenValue).node as GroupNode).members.find(({ name }) => name === step);
    if (!member) break;
    chain.push({ node: member.value, members: [member] });
  }
  const written = chain.at(-1) as WrittenValue;
  const [name, ...inner] = path.slice(chain.length - 1);
  const value = inner.reduceRight(
    (draft: NewValue, step): NewValue => ({ kind: "object", fields: [{ name: step, value: draft }] }),
    { kind: "scalar", value: key ?? null },
  );
  const [edits = []] =
    key === undefined
      ? editor.remove(written)
      : name === undefined
        ? editor.setScalar(written, key, "")
        : editor.addField(chain, { name, value });
  transaction.edit(source, edits);
}
