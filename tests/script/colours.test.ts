// Tests the TextMate grammar that colours scripts, in the same engine that VS Code uses.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { KEYWORDS } from "../../src/script/syntax/tokens.js";
import { PACKAGE } from "../support/project.js";

await oniguruma.loadWASM(readFileSync(join(PACKAGE, "node_modules/vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync(join(PACKAGE, "editors/vscode/zephyr.tmLanguage.json"), "utf8")),
}).loadGrammar("source.zephyr");

function coloursOf(line) {
  const coloured = grammar.tokenizeLine(line, null).tokens.filter(({ scopes }) => scopes.length > 1);
  return coloured
    .map(({ startIndex, endIndex, scopes }) => `${line.slice(startIndex, endIndex)}:${scopes.at(-1).split(".")[0]}`)
    .join(" ");
}

test("every keyword has a colour", () => {
  expect(KEYWORDS.filter((word) => !coloursOf(word).startsWith(`${word}:`))).toEqual([]);
});

test.each([
  [
    "Native Function Ask(Weapon w): Bool Waits",
    "Native:storage Function:storage Ask:entity Weapon:support Bool:support Waits:storage",
  ],
  ["for (Number x in xs) { break } // end", "for:keyword Number:support in:keyword break:keyword // end:comment"],
  ['e.Open(by: .5, "a\\n")', 'Open:entity by:variable .5:constant ":string a:string \\n:constant ":string'],
  ["Off Quest Gate { When Finished(Key)", "Off:storage Quest:storage Gate:entity When:storage Finished:entity"],
  ["break = v2.State /* no */", "=:keyword State:variable /*:comment  no :comment */:comment"],
])("%s", (line, colours) => {
  expect(coloursOf(line)).toBe(colours);
});
