// These functions find and replace a key in a file's text, and name the file that a key needs. Creating, duplicating
// and renaming an asset share them.

import { posix } from "node:path";
import { quote } from "../diagnostics/phrases.js";
import { folderOf, inFolder } from "../files/file-system.js";
import type { Member, Node, WrittenValue } from "../formats/document.js";
import type { EditCandidates, Editor } from "../formats/edit.js";
import { spellerLike, spellingAt } from "../formats/spelling.js";
import { areSameRecords } from "../repo/equality.js";
import { keyOfAlias } from "../repo/record-names.js";
import type { Source } from "../repo/setup.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { childOf } from "../runtime/format/data/paths.js";
import { readNumber } from "../schema/bind/text.js";
import { refuseExisting, type TakenPaths } from "./checks.js";
import { EditError } from "./edit-error.js";
import type { OpenFile } from "./open-file.js";
import type { Transaction } from "./transaction.js";

/** One mention of a key in a source file. */
export interface KeyOccurrence {
  readonly written: WrittenValue;
  /** The key is the member's name, and not its value. */
  readonly atName: boolean;
  readonly isNumber: boolean;
  /** The mention's text and its replacement, if they are not simply the old key and the new one. */
  readonly texts?: readonly [before: string, after: string] | undefined;
}

/** This pattern follows the rules of Windows, which are the strictest, since a project must check out there too. */
const INVALID_FILE_NAME = /[<>:"\\|?*\p{Cc}]|(^|\/)(\.|\/|$)|[ .](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/iu;

/**
 * Returns the path of a new file for a key, beside `sibling`. The file `leaving` is being moved, so its name is free.
 */
export function fileForKey(
  transaction: Transaction,
  source: Pick<Source, "glob" | "hasKeyField">,
  sibling: string,
  key: string,
  leaving?: string,
  taken?: TakenPaths,
): string {
  const { hasKeyField } = source;
  if (INVALID_FILE_NAME.test(key) || (hasKeyField && key.includes("/")))
    throw new EditError(`${quote(key)} cannot be a file's name`);
  const file = inFolder(hasKeyField ? folderOf(sibling) : source.glob.baseOf(sibling), key + posix.extname(sibling));
  refuseExisting(transaction, file, leaving, taken);
  return file;
}

/** Returns where a record writes its own key. The list is empty if the file's name is the key. */
export function occurrencesOfKey(
  { sourceMap, source }: OpenFile,
  { key, keyField, keyRange, traced, value, listings = [] }: SourceRecord,
): KeyOccurrence[] {
  if (typeof keyRange === "string") return [];
  const keyValue = keyField === undefined ? undefined : childOf(value, keyField);
  const inField = keyValue === undefined ? undefined : sourceMap.get(value, keyField as string);
  if (inField && String(keyValue).normalize("NFC") === key)
    return [{ written: inField, atName: false, isNumber: typeof keyValue !== "string" }];
  const isName = source.steps.length > 0 && keyRange.start === traced.members[0]?.start;
  return [
    {
      written: isName ? traced : { node: keyRange as WrittenValue["node"], members: [] },
      atName: isName,
      isNumber: false,
    },
    ...(isName ? listings : []).map((written) => ({ written, atName: false, isNumber: false })),
  ];
}

export function asKeyValue(key: string, isNumber: boolean): string | number | bigint {
  if (!isNumber || !/^(0|-?[1-9]\d*)$/.test(key)) return key;
  return Number.isSafeInteger(Number(key)) ? Number(key) : BigInt(key);
}

/** Spells the new key like the old one, if both are numbers and the old one is written as `0x1F` or `007`. */
function keySpelling({ node }: WrittenValue, old: string, key: string): string | undefined {
  const spelling = spellingAt(node, asKeyValue(old, true));
  const value = asKeyValue(key, true);
  const isSpelled = spelling && spelling.text !== old && String(readNumber(spelling.text, false)) === old;
  return isSpelled && typeof value !== "string" ? spellerLike([], spelling)(value) : undefined;
}

/** Returns the name or the scalar in which a key is written. */
export function partOf({ written: { node, members }, atName }: KeyOccurrence): Member | Node {
  return atName ? (members[0] ?? node) : node;
}

export function replaceKey(
  file: OpenFile,
  occurrences: readonly KeyOccurrence[],
  oldKey: string,
  newKey: string,
  editorOf: (part: Member | Node) => Editor = () => file.editor,
): void {
  const distinct = new Map(
    occurrences.map((each) => {
      const part = partOf(each);
      // The items of a cell with escapes all have the range of that whole cell.
      const start = file.format.isTable && "inText" in part ? `${part.start} ${part.inText}` : part.start;
      return [`${each.atName} ${start} ${editorOf(part) === file.editor ? part.copyId : ""}`, each];
    }),
  );
  const candidatesOfEach = Array.from(distinct.values(), (occurrence): EditCandidates => {
    const { written, atName, isNumber, texts } = occurrence;
    const editor = editorOf(partOf(occurrence));
    const [old, key] = texts ?? [oldKey, newKey];
    file.refuseDerived(written);
    if (!atName) {
      const spelling = keySpelling(written, old, key);
      const asNumber = isNumber || spelling !== undefined;
      // Text that is more than the key, as in `1;boss`, was read as a number and a comment.
      const wasNumber = asNumber || (written.node.kind === "text" && written.node.text.normalize("NFC") !== old);
      return editor.setScalar(written, asKeyValue(key, asNumber), asKeyValue(old, wasNumber), spelling);
    }
    const names = new Map(written.members.map((member): [number, Member] => [member.start, member]));
    return [[...names.values()].flatMap((member) => editor.rename(member, key)[0] ?? [])];
  });
  // The first candidate takes the editor's first choice for every occurrence, and the second its second choice.
  const candidates = [0, 1].map((choice) => candidatesOfEach.flatMap((own) => own[choice] ?? own[0] ?? []));
  // A template that has only an alias has a key that is made from it.
  const ownKeys = [oldKey, newKey].flatMap((key) => [key, keyOfAlias(key)]);
  const alike = [...new Set([...ownKeys, ...occurrences.flatMap(({ texts }) => texts ?? [])])];
  file.change(
    file.editor.refusal ? [] : candidates,
    (records) => areSameRecords(records, file.records, alike),
    `the key ${quote(newKey)}`,
    newKey,
  );
}
