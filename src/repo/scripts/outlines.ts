// Finds the file of a quest or a script, and reads the outline that the studio and `bake graph` show of it.
import { isError } from "../../diagnostics/diagnostic.js";
import { digestOf } from "../../files/digest.js";
import type { Outline, OutlineSubject } from "../../script/outline/model.js";
import { OutlineReader } from "../../script/outline/outline.js";
import { ScriptUnit } from "../../script/quests/unit.js";
import { membersOf, type ScriptFile } from "../../script/syntax/tree.js";
import type { Scripts } from "./scripts.js";

export function outlineFileOf(scripts: Scripts, subject: OutlineSubject): string | undefined {
  return "quest" in subject ? scripts.symbols.quest(subject.quest) : scripts.catalog.get(subject.script)?.owner.file;
}

export function outlineReaderOf(
  { symbols }: Scripts,
  tree: ScriptFile,
  subject: OutlineSubject,
): OutlineReader | undefined {
  const quest =
    "quest" in subject ? membersOf(tree, "quest").find(({ name }) => name.text === subject.quest) : undefined;
  return "quest" in subject && !quest
    ? undefined
    : new OutlineReader(new ScriptUnit(tree, quest, symbols), symbols.bindings);
}

export function outlineOf(scripts: Scripts, subject: OutlineSubject): Outline | undefined {
  const file = outlineFileOf(scripts, subject);
  const { tree, diagnostics = [] } = file === undefined ? {} : scripts.parse(file);
  const outline = tree && outlineReaderOf(scripts, tree, subject)?.outline();
  return outline && { ...outline, version: digestOf(tree.source.text), isReadOnly: diagnostics.some(isError) };
}
