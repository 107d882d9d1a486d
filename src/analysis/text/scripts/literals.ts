// Finds which strings fit at a cursor: the keys of assets and scripts, the members of an enum, or the names of fields.

import type { Project } from "../../../repo/project.js";
import { SCRIPT_TYPE } from "../../../runtime/format/bytecode/bytecode.js";
import { argumentsOf, checkMessage } from "../../../runtime/format/language/check-message.js";
import type { Term } from "../../../script/check/typed-tree.js";
import { unquote } from "../../../script/syntax/string-literals.js";
import { keysToOffer } from "../key-completions.js";
import { type Offer, Offers } from "./offers.js";
import type { CursorScope } from "./scope.js";

export interface StringOffers {
  /** Each label is the value of a string, without quotes. */
  readonly offers: readonly Offer[];
  readonly isIncomplete?: boolean;
}

export function stringsAt(project: Project, scope: CursorScope, typed: string): StringOffers {
  const { cursor } = scope;
  const { before } = cursor;
  const previous = cursor.text(before);
  if (previous === "==" || previous === "!=") return membersOf(scope.operandEndingAt(before - 1));
  if (previous === "[")
    return { offers: new Offers(project, scope).fieldsOf(scope.operandEndingAt(before - 1)?.type ?? "") };
  const open = previous === ":" ? before - 2 : before;
  const { word, meaning } = scope.calleeBefore(open) ?? {};
  if (meaning?.kind === "listFunction" && word?.text !== "RemoveAt") return membersOf(scope.operandEndingAt(open - 3));
  const isSpawn = meaning?.kind === "builtIn" && word?.text === "Spawn";
  const type = isSpawn ? SCRIPT_TYPE : meaning?.kind === "asset" ? word?.text : undefined;
  if (type === undefined) return { offers: [] };
  // A script can read only what is in the build.
  const { assets, isIncomplete } = keysToOffer(
    project,
    [type],
    typed,
    ({ isAbstract, key }, catalog) => !isAbstract && !catalog.isExternal(key),
  );
  return {
    offers: assets.map(({ entry }) => ({ label: entry.key, kind: "asset", detail: entry.owner.file })),
    isIncomplete,
  };
}

function membersOf(term: Term | undefined): StringOffers {
  const current = term?.enumMembers?.filter(([name, currentName]) => name === currentName) ?? [];
  return { offers: current.map(([label]) => ({ label, kind: "member" })) };
}

/** Returns the arguments that the message of a `Text` call needs. `written` is the token after the call's bracket. */
export function argumentsOfMessage(written: string): { name: string; detail: string }[] {
  const message = written.startsWith('"') ? unquote({ text: written, start: 0, end: written.length }, () => {}) : "";
  return Array.from(argumentsOf(checkMessage(message).parts), ([name, { needsNumber }]) => ({
    name,
    detail: needsNumber ? `Number ${name}` : name,
  }));
}
