// Scripts as a kind of asset. Each file is one asset, its path is its key, and its baked value is bytecode.
import { isError } from "../../diagnostics/diagnostic.js";
import { SCRIPT_TYPE } from "../../runtime/format/bytecode/bytecode.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import { toStringLiteral } from "../../script/syntax/string-literals.js";
import { type ScriptFile, type ScriptMember, tokensIn } from "../../script/syntax/tree.js";
import type { AssetKind, KeyUse } from "../asset-kind.js";
import type { Assets } from "../assets.js";
import type { ScriptSetup } from "../setup.js";
import { fileIncludes, noFilesWarning } from "../sources/read-source.js";
import { SCRIPT_BUILT_IN_TYPE } from "./built-in-type.js";
import { factsOf, type Scripts } from "./scripts.js";
import { ScriptUpdate } from "./update.js";

export function scriptKind({ glob, fingerprint }: ScriptSetup): AssetKind {
  const scriptsOf = (assets: Assets) => assets.scripts as Scripts;
  return {
    type: SCRIPT_TYPE,
    fingerprint,
    globs: [glob],
    textFiles: { noun: "a script", viewHint: "`bake disasm` shows its code", keyLiteral: toStringLiteral },
    builtInType: SCRIPT_BUILT_IN_TYPE,

    startUpdate: (_, context, plan) => new ScriptUpdate(scriptsOf(context.assets), context, plan),
    diagnostics: (assets, catalog) =>
      catalog.assetCount === 0
        ? [noFilesWarning(assets.setup.file.rangeOf("scripts", "sources"))]
        : scriptsOf(assets).questGraphDiagnostics(),
    keyRange: (_, entry) => entry.owner.file,
    // Scripts that declare natives, events or quests are always kept, since a world uses those without a reference.
    isEntryPoint({ owner }) {
      const { bindings, quests } = factsOf(owner).declarations;
      return bindings.length + quests.length > 0;
    },
    comparedValue(assets, entry) {
      const { tree } = scriptsOf(assets).parse(entry.owner.file);
      return tree ? tokensByDeclaration(tree) : INVALID;
    },

    keysUsedBy: (assets, entry) =>
      (scriptsOf(assets).compile(entry.owner.file)?.keys ?? []).map(
        ({ key, type, range }): KeyUse => ({
          reference: [key, type],
          isParent: false,
          path: [],
          range: range,
          traced: undefined,
          atName: false,
        }),
      ),
    possibleUsers: (_, catalog, __, keys) =>
      [...catalog.records()].filter(({ references }) => references.some(([each]) => keys.has(each))),
    errorsHidingUses: (assets, catalog, _, keys) =>
      [...catalog.entries()].flatMap(({ file, diagnostics }) =>
        diagnostics.some(isError) && fileIncludes(file, assets.recorder, keys) ? diagnostics.filter(isError) : [],
      ),
  };
}

/** Returns the tokens of each declaration in a script, so that a diff ignores changes of layout and comments. */
function tokensByDeclaration(tree: ScriptFile): unknown {
  const describe = (member: ScriptMember): unknown => {
    if (member.kind === "state") return byName(member.members);
    if (member.kind === "quest") return { ...withFirstState(member.members), "is off": member.isOff };
    const words = tokensIn(tree, member).map(({ text }) => text.replace(/\r\n?/g, "\n"));
    return words.filter((word) => word !== ";" && word !== ",").join(" ");
  };
  const byName = (members: readonly ScriptMember[]) =>
    Object.fromEntries(members.map((member) => [member.name.text, describe(member)]));
  const withFirstState = (members: readonly ScriptMember[]) => ({
    ...byName(members),
    "the first state": members.find(({ kind }) => kind === "state")?.name.text,
  });
  return withFirstState(tree.members);
}
