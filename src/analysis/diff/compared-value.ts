// What is compared of an asset.

import type { Project } from "../../repo/project.js";
import { INVALID } from "../../schema/problem.js";
import { type ScriptMember, tokensIn } from "../../script/syntax/tree.js";
import type { Found } from "../find.js";

/** A script's value is the words of each thing that it declares. `INVALID` stands for what cannot be read. */
export function comparedValue({ assets, setup }: Project, { type, entry }: Found): unknown {
  if (!assets.isScript(type)) {
    const value = setup.types.get(type)?.schema && assets.finished(type, entry);
    return value === undefined ? INVALID : value;
  }
  const tree = assets.scripts?.parse(entry.owner.file).tree;
  if (!tree) return INVALID;
  const describe = (member: ScriptMember): unknown => {
    if (member.kind === "state") return wordsOf(member.members);
    if (member.kind === "quest") return { ...levelOf(member.members), "is off": member.isOff };
    const words = tokensIn(tree, member).map(({ text }) => text.replace(/\r\n?/g, "\n"));
    return words.filter((word) => word !== ";" && word !== ",").join(" ");
  };
  const wordsOf = (members: readonly ScriptMember[]) =>
    Object.fromEntries(members.map((member) => [member.name.text, describe(member)]));
  const levelOf = (members: readonly ScriptMember[]) => ({
    ...wordsOf(members),
    "the first state": members.find(({ kind }) => kind === "state")?.name.text,
  });
  return levelOf(tree.members);
}
