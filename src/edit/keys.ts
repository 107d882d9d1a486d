// Giving a record another key: where the key is written, and wherever it is used.

import { posix } from "node:path";
import { addressOf, type Found } from "../analysis/find.js";
import { errorsHidingUses, targetOf, type Use, usesOf, usesOfKey } from "../analysis/uses.js";
import { positionOf, sortDiagnostics } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import { formatPosition } from "../diagnostics/print.js";
import type { SourceRange, SourceText } from "../diagnostics/source-text.js";
import { splice, type TextEdit } from "../diagnostics/text-edit.js";
import { folderOf, inFolder } from "../files/file-system.js";
import type { Glob } from "../files/glob.js";
import type { Member, Node, WrittenValue } from "../formats/document.js";
import type { Ways } from "../formats/edit.js";
import { spellerLike, spellingAt } from "../formats/spelling.js";
import type { RecordEntry } from "../repo/catalog.js";
import { areSameRecords } from "../repo/equality.js";
import type { Project } from "../repo/project.js";
import type { Source } from "../repo/setup.js";
import { keyOfFile, type SourceRecord } from "../repo/sources/read-source.js";
import { childOf } from "../runtime/format/data/paths.js";
import { readNumber } from "../schema/bind/text.js";
import type { OpenFile } from "./open-file.js";
import { Refused } from "./refused.js";
import type { Transaction } from "./transaction.js";
import { openFileOf, refusePatched } from "./value-commands.js";

/** A place where a key is written. */
export interface KeySpot {
  readonly spot: WrittenValue;
  readonly atName: boolean;
  readonly isNumber: boolean;
}

/** Windows has the most rules, and a project must check out there too. */
const UNFIT_FOR_FILE = /[<>:"\\|?*\p{Cc}]|(^|\/)(\.|\/|$)|[ .](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/iu;

export function refuseTaken(project: Project, type: string, key: string): void {
  if (project.catalogs.get(type)?.get(key)) throw new Refused(`there is a ${type} called ${quote(key)} already`);
  // A reference that may have several types leads to the first that has the key.
  const captured = usesOfKey(project, type, key).find(
    (use) => use.reference.indexOf(type, 1) < use.reference.indexOf(targetOf(project, use)?.type ?? "", 1),
  );
  if (captured)
    throw new Refused(
      `the ${quote(key)} at ${formatPosition(positionOf(captured.place))} would come to mean this ${type}`,
    );
}

/** Throws unless all of them can be known. */
export function allUsesOf(project: Project, found: Found): Use[] {
  const hiding = sortDiagnostics(errorsHidingUses(project, found));
  if (hiding.length > 0) throw new Refused(`a file that cannot be read may use ${addressOf(found)}`, hiding);
  return usesOf(project, found);
}

/** The path of a new file for a key, beside `sibling`. A file that is `leaving` does not count as being in the way. */
export function fileForKey(
  transaction: Transaction,
  source: Pick<Source, "glob"> & { options: Pick<Source["options"], "key"> },
  sibling: string,
  key: string,
  leaving?: string,
): string {
  const hasKeyField = source.options.key !== undefined;
  if (UNFIT_FOR_FILE.test(key) || (hasKeyField && key.includes("/")))
    throw new Refused(`${quote(key)} cannot be a file's name`);
  const file = inFolder(hasKeyField ? folderOf(sibling) : source.glob.baseOf(sibling), key + posix.extname(sibling));
  refuseExisting(transaction, file, leaving);
  return file;
}

/** In any letter case, since Windows and macOS could not check both out. */
export function refuseExisting(transaction: Transaction, file: string, leaving?: string): void {
  const folded = (path: string) => path.normalize("NFC").toLowerCase();
  const paths = transaction.list(folderOf(file))?.map((name) => inFolder(folderOf(file), name));
  const existing = paths?.find((path) => path !== leaving && folded(path) === folded(file));
  if (existing) throw new Refused(`there is a file ${existing} already`);
}

/** None if the file's name is the key. */
export function spotsOfKey(
  { sourceMap, source }: OpenFile,
  { key, keyField, keyPlace, site, value }: SourceRecord,
): KeySpot[] {
  if (typeof keyPlace === "string") return [];
  const written = keyField === undefined ? undefined : childOf(value, keyField);
  const inField = written === undefined ? undefined : sourceMap.get(value, keyField as string);
  if (inField && String(written).normalize("NFC") === key)
    return [{ spot: inField, atName: false, isNumber: typeof written !== "string" }];
  const isName = source.steps.length > 0 && keyPlace.start === site.members[0]?.start;
  return [
    { spot: isName ? site : { node: keyPlace as WrittenValue["node"], members: [] }, atName: isName, isNumber: false },
  ];
}

export function asKeyValue(key: string, isNumber: boolean): string | number | bigint {
  if (!isNumber || !/^(0|-?[1-9]\d*)$/.test(key)) return key;
  return Number.isSafeInteger(Number(key)) ? Number(key) : BigInt(key);
}

/** The new key as the spot spells the old one, if both are numbers and the old one is written as `0x1F` or `007`. */
function keySpelling({ node }: WrittenValue, old: string, key: string): string | undefined {
  const written = spellingAt(node, asKeyValue(old, true));
  const value = asKeyValue(key, true);
  const isSpelled = written && written.text !== old && String(readNumber(written.text, false)) === old;
  return isSpelled && typeof value !== "string" ? spellerLike([], written)(value) : undefined;
}

export function replaceKey(file: OpenFile, spots: readonly KeySpot[], old: string, key: string): void {
  const distinct = new Map(
    spots.map((each) => [`${each.atName} ${(each.atName ? each.spot.members[0] : each.spot.node)?.start}`, each]),
  );
  const each = Array.from(distinct.values(), ({ spot, atName, isNumber }): Ways => {
    file.refuseDerived(spot);
    if (!atName) {
      const spelling = keySpelling(spot, old, key);
      const asNumber = isNumber || spelling !== undefined;
      // Text that is more than the key, as in `1;boss`, was read as a number and a comment.
      const wasNumber = asNumber || (spot.node.kind === "text" && spot.node.text.normalize("NFC") !== old);
      return file.editor.setScalar(spot, asKeyValue(key, asNumber), asKeyValue(old, wasNumber), spelling);
    }
    const names = new Map(spot.members.map((member): [number, Member] => [member.start, member]));
    return [[...names.values()].flatMap((member) => file.editor.rename(member, key)[0] ?? [])];
  });
  const ways = [0, 1].map((choice) => each.flatMap((own) => own[choice] ?? own[0] ?? []));
  file.change(ways, (records) => areSameRecords(records, file.records, [old, key]), `the key ${quote(key)}`, key);
}

export function rename(project: Project, transaction: Transaction, found: Found, key: string): void {
  const { type, entry } = found;
  if (key === entry.key) return;
  refusePatched(project, found);
  refuseTaken(project, type, key);
  const { assets } = project;
  const kind = assets.kindOf(type);
  const own = kind.textFiles ? undefined : openFileOf(project, transaction, found);
  const byFile = new Map(
    own && [[own.file, { file: own, spots: spotsOfKey(own, own.records[entry.index] as SourceRecord) }]],
  );
  const all = allUsesOf(project, found);
  const uses = all.filter(({ user }) => !assets.kindOf(user.type).textFiles);
  const usedNodes = new Map(uses.map(({ user }) => [user.entry, new Set<Node | undefined>()]));
  for (const { user, site } of uses) usedNodes.get(user.entry)?.add(site?.node);
  for (const use of uses) refuseInheritedText(project, use, usedNodes, found);
  replaceKeyInTextFiles(project, transaction, all, key);
  for (const { user, site, atName, place } of uses) {
    if (!site)
      throw new Refused(
        `a default at ${formatPosition(positionOf(place))} names ${addressOf(found)}; change it there first`,
      );
    const path = site.node.source.file;
    // What is inherited from another file is that file's own use too, unless a plugin brought it in.
    const writer = path === user.entry.owner.file ? user : uses.find((use) => use.user.entry.owner.file === path)?.user;
    const inFile = byFile.get(path) ?? { file: openFileOf(project, transaction, writer ?? user), spots: [] };
    if (inFile.file.file !== path)
      throw new Refused(`${formatPosition(positionOf(place))} names ${addressOf(found)}, and must be changed by hand`);
    byFile.set(path, inFile);
    inFile.spots.push({
      spot: site,
      atName,
      isNumber: site.node.kind === "literal" && typeof site.node.value !== "string",
    });
  }
  for (const { file, spots } of byFile.values()) if (spots.length > 0) replaceKey(file, spots, entry.key, key);

  const { file } = entry.owner;
  const isNamedByKey =
    !own ||
    keyOfFile(own.source, file) !== undefined ||
    (own.source.steps.length === 0 && posix.parse(file).name === entry.key);
  if (!isNamedByKey) return;
  const source = own?.source ?? { glob: kind.globs[entry.owner.source] as Glob, options: {} };
  transaction.move(file, fileForKey(transaction, source, file, key, file));
}

/** A child may inherit as a reference what is plain text in its ancestor, whose value a rename must not change. */
function refuseInheritedText(
  { assets, catalogs }: Project,
  use: Use,
  usedNodes: ReadonlyMap<RecordEntry, ReadonlySet<Node | undefined>>,
  found: Found,
): void {
  const { user, site, path, place } = use;
  const ancestors = new Set(use.isParent || !site ? [] : user.entry.parents);
  for (const key of ancestors) {
    const entry = catalogs.get(user.type)?.get(key);
    const asset = entry && assets.located(user.type, entry);
    if (!asset || asset.sourceMap.along(asset.value, path).at(-1)?.node !== site?.node) continue;
    if (asset.checked && !usedNodes.get(entry)?.has(site?.node))
      throw new Refused(`${formatPosition(positionOf(place))} names ${addressOf(found)}, and must be changed by hand`);
    for (const parent of entry.parents) ancestors.add(parent);
  }
}

function replaceKeyInTextFiles({ assets }: Project, transaction: Transaction, uses: readonly Use[], key: string): void {
  const editsBySource = new Map<SourceText, TextEdit[]>();
  for (const { user, place } of uses) {
    const { textFiles } = assets.kindOf(user.type);
    if (!textFiles) continue;
    const { source, start, end } = place as SourceRange;
    editsBySource.set(source, [...(editsBySource.get(source) ?? []), splice(start, end, textFiles.keyLiteral(key))]);
  }
  for (const [source, edits] of editsBySource) transaction.edit(source, edits);
}
