// Finds where scripts ask whether a quest is finished, which renaming or removing that quest must take into account.
import { outlineReaderOf } from "../repo/scripts/outlines.js";
import type { Scripts } from "../repo/scripts/scripts.js";
import { linksOf } from "../script/outline/conditions.js";
import type { OutlineReader } from "../script/outline/outline.js";
import type { Lexeme, ScriptFile } from "../script/syntax/tree.js";

/** The name in one `Finished(name)`. */
export interface QuestUse {
  readonly tree: ScriptFile;
  readonly word: Lexeme;
  /** The quest in which it is written, or undefined in an entity's script. */
  readonly quest: string | undefined;
  /** A "link" is a plain condition of a `When`, and a "call" anything else that the editor could rewrite. */
  readonly kind: "link" | "call" | "code";
  /** The file and line, as a message gives them. */
  readonly position: string;
}

export function usesOfQuest(scripts: Scripts, name: string, parse: (file: string) => ScriptFile): QuestUse[] {
  const files = [...scripts.catalog.entries()].flatMap(({ file, script }) =>
    script?.queries.some(([kind, subject]) => kind === "quest" && subject === name) ? file : [],
  );
  return files.sort().flatMap((file) => {
    const tree = parse(file);
    const { tokens } = tree;
    const isUse = (i: number) => {
      const at = tokens[i - 1]?.text === ":" ? i - 2 : i;
      return tokens[at - 1]?.text === "(" && tokens[at - 2]?.text === "Finished" && tokens[at - 3]?.text !== ".";
    };
    return tokens.flatMap((word, i): QuestUse[] => {
      if (word.text !== name || !isUse(i)) return [];
      const holdsWord = ({ start, end }: { start: number; end: number }) => start < word.start && word.start < end;
      const quest = tree.members.find((member) => member.kind === "quest" && holdsWord(member))?.name.text;
      const reader = outlineReaderOf(scripts, tree, quest === undefined ? { script: "" } : { quest }) as OutlineReader;
      const isLink = linksOf(reader)[reader.conditions.findIndex(holdsWord)] === name;
      const kind = isLink ? "link" : reader.understands(word) ? "call" : "code";
      return [{ tree, word, quest, kind, position: `${file}:${tree.source.lineAt(word.start).number}` }];
    });
  });
}
