// This file declares `bake locale` and the commands below it, whose code is in locale.ts.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { EditFlags } from "./edit.js";
import type { ExportFlags, StatusFlags } from "./locale.js";
import { command } from "./program.js";

const DRY_RUN = ["--dry-run", "print the changes as a diff, and write nothing"] as const;

export function declareLocaleCommands(locale: Command): void {
  const load = () => import("./locale.js");
  command<EditFlags>(
    "update",
    "write messages.pot, and merge the texts into each language's PO file",
    ["bake locale update", "bake locale update --dry-run"],
    async (flags) => (await load()).update(flags),
    locale,
  ).option(...DRY_RUN);
  command<StatusFlags>(
    "status [language...]",
    "count what is done, stale and missing, by language and package",
    ["bake locale status", "bake locale status de fr --min 100"],
    async (flags, ...languages) => (await load()).status(flags, languages),
    locale,
  )
    .option("--json", "print JSON")
    .option("--min <percent>", "fail if less of any language is done", percentOf);
  command<ExportFlags>(
    "export <language> <file>",
    "write a language as XLIFF",
    ["bake locale export de de.xlf", "bake locale export de de.xlf --xliff 2"],
    async (flags, language, file) => (await load()).exportLanguage(flags, language, file),
    locale,
  ).addOption(new Option("--xliff <version>", "the version of XLIFF").choices(["1.2", "2", "2.0"]).default("1.2"));
  command<EditFlags>(
    "import [language] [file]",
    "put the translations of an XLIFF file in a language's PO file",
    ["bake locale import de de.xlf", "bake locale import de.xlf --dry-run"],
    async (flags, ...words) => (await load()).importLanguage(flags, words.at(-1), words.at(-2)),
    locale,
  )
    .usage("[options] [language] <file>")
    .option(...DRY_RUN);
  command(
    "glyphs <language>",
    "print the characters that a font needs",
    ["bake locale glyphs ja > glyphs.txt"],
    async (flags, language) => (await load()).glyphs(flags, language),
    locale,
  );
}

function percentOf(text: string): number {
  if (/^\d+(\.\d+)?%?$/.test(text) && Number.parseFloat(text) <= 100) return Number.parseFloat(text);
  throw new InvalidArgumentError("It must be a number from 0 to 100.");
}
