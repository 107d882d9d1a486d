// Sets up commander's `program`, and has the helpers with which each command is declared.
import { Command } from "commander";
import { VERSION } from "../bake/version.js";
import { asFailure } from "../diagnostics/failure.js";
import { type CommonFlags, reportFailure } from "./report.js";
import { EXIT, print } from "./terminal.js";

export type Action<Flags> = (flags: Flags & CommonFlags, ...args: string[]) => Promise<number>;

export const BUILD_COMMANDS = ["build", "check"];

export const TARGET = ["--target <name>", "one of the targets of bake.json, and not the whole project"] as const;

export const program = new Command("bake")
  .description("Checks INI, XML, JSON, YAML and spreadsheets against JSON Schemas, and bakes them into FlatBuffers.")
  .version(VERSION)
  .option("-C <folder>", "look for bake.json there, or above it", ".")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("(add --help to see how it is used)")
  .configureOutput({ writeOut: (text) => print(text.trimEnd()) })
  .exitOverride()
  .addHelpText("after", examples("bake init && bake build", "bake dump Weapon:axe", "bake check --strict --frozen"))
  .addHelpText(
    "after",
    "\nExit status: 0 done, 1 the content has errors, 2 the call, bake.json, bake.lock or the machine is at fault.",
  );

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

/** Declares a command. The action gets the flags and the arguments, and returns the exit status. */
export function command<Flags>(
  usage: string,
  description: string,
  exampleLines: string[],
  action: Action<Flags>,
  parent = program,
): Command {
  const added = parent
    .command(usage)
    .description(description)
    .addHelpText("after", examples(...exampleLines));
  return added.action(async () => {
    const { C: folder, ...rest } = added.optsWithGlobals();
    const flags = { ...rest, folder } as Flags & CommonFlags;
    try {
      process.exitCode = await action(flags, ...added.args);
    } catch (cause) {
      const failure = asFailure(cause);
      if (!failure) throw cause;
      reportFailure(failure, flags, BUILD_COMMANDS.includes(added.name()));
      process.exitCode = EXIT.failure;
    }
  });
}
