// The command line. Each command's code is loaded only when it runs.
import { Command, CommanderError, Option } from "commander";
import { VERSION } from "../bake/version.js";
import { Failure, reasonOf, systemCode } from "../diagnostics/failure.js";
import type { BuildFlags } from "./build.js";
import { type CommonFlags, reportFailure } from "./report.js";
import { EXIT, printError } from "./terminal.js";

type Action<Flags> = (flags: Flags & CommonFlags, ...words: string[]) => Promise<number>;

const program = new Command("bake")
  .description("Checks INI, XML and JSON content against JSON Schemas, and bakes it into FlatBuffers.")
  .version(VERSION)
  .option("-C <folder>", "look for bake.json there, or above it", ".")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("(add --help to see how it is used)")
  .exitOverride()
  .addHelpText("after", examples("bake init && bake build", "bake dump Weapon:axe", "bake check --strict --frozen"))
  .addHelpText(
    "after",
    "\nExit status: 0 done, 1 the content has errors, 2 the call, bake.json or the machine is at fault.",
  );

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

function command<Flags>(usage: string, description: string, shown: string[], action: Action<Flags>): Command {
  const added = program
    .command(usage)
    .description(description)
    .addHelpText("after", examples(...shown));
  return added.action(async () => {
    const { C: folder, ...rest } = added.optsWithGlobals();
    const flags = { ...rest, folder } as Flags & CommonFlags;
    try {
      process.exitCode = await action(flags, ...added.args);
    } catch (cause) {
      const failure =
        cause instanceof Failure ? cause : systemCode(cause) ? new Failure(`${reasonOf(cause)} (${cause})`) : undefined;
      if (!failure) throw cause;
      reportFailure(failure, flags, ["build", "check"].includes(added.name()));
      process.exitCode = EXIT.failure;
    }
  });
}

function withBuildOptions(added: Command): Command {
  return added
    .option("--strict", "make warnings errors")
    .option("--frozen", "fail if bake.lock would change")
    .option("--json", "print the result as one JSON object")
    .addOption(new Option("--reporter <name>", "also annotate pull requests, with github").choices(["text", "github"]));
}

command(
  "init",
  "write a small working project; no file is overwritten",
  ["bake init", "bake init -C game"],
  async (flags) => (await import("./init.js")).init(flags),
);
withBuildOptions(
  command<BuildFlags>(
    "build",
    "check the content, and bake what changed",
    ["bake build", "bake build --frozen --strict --reporter github"],
    async (flags) => (await import("./build.js")).build(flags, false),
  ),
);
withBuildOptions(
  command<BuildFlags>("check", "check the content, and write nothing", ["bake check --strict"], async (flags) =>
    (await import("./build.js")).build(flags, true),
  ),
);
command<{ format: "json" | "ini" }>(
  "dump [Type[:key]]",
  "print baked assets, as the loader gives them",
  ["bake dump", "bake dump Weapon --format ini", "bake dump Weapon:axe"],
  async (flags, what) => (await import("./dump.js")).dump(what, flags),
).addOption(new Option("--format <name>", "how to print them").choices(["json", "ini"]).default("json"));
command("clean", "remove the build and the cache, but not the lock", ["bake clean"], async (flags) =>
  (await import("./clean.js")).clean(flags),
);

export async function main(argv: readonly string[]): Promise<void> {
  // As in `bake dump | head`.
  process.stdout.on("error", (cause) => {
    if (systemCode(cause) !== "EPIPE") printError(`bake: the output cannot be written: ${reasonOf(cause)}`);
    process.exit(systemCode(cause) === "EPIPE" ? process.exitCode : EXIT.failure);
  });
  try {
    await program.parseAsync(argv, { from: "user" });
  } catch (cause) {
    if (!(cause instanceof CommanderError))
      printError(`bake: this is a bug in gamebake, not in your content\n${(cause as Error).stack}`);
    process.exitCode = cause instanceof CommanderError && cause.exitCode === 0 ? EXIT.done : EXIT.failure;
  }
}
