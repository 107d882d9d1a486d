// Runs the command that the arguments name, and sets the exit status.
import { CommanderError } from "commander";
import { reasonOf } from "../diagnostics/failure.js";
import { declareBuild, declareCheck } from "./build-commands.js";
import { launcher } from "./launcher.js";
import { BUILD_COMMANDS, program } from "./program.js";
import { EXIT, isAllWritten, printError } from "./terminal.js";

export { launcher };

export async function main(argv: readonly string[]): Promise<void> {
  // What a plugin logs must not get into the results.
  for (const name of ["log", "info", "debug"] as const) console[name] = (...parts) => console.error(...parts);
  // A promise that a plugin leaves to reject must not end a watcher.
  process.on("unhandledRejection", (cause) => {
    printError(`bake: a plugin left an error uncaught: ${reasonOf(cause)}`);
    process.once("exit", () => {
      process.exitCode ||= EXIT.contentErrors;
    });
  });
  try {
    // Declaring all the commands takes a twentieth of a build in which nothing changed.
    if (argv[0] === "build") declareBuild();
    else if (argv[0] === "check") declareCheck();
    else await import("./commands.js");
    await program.parseAsync(argv, { from: "user" });
  } catch (cause) {
    if (!(cause instanceof CommanderError))
      printError(`bake: this is a bug in gamebake, not in your content\n${(cause as Error).stack}`);
    process.exitCode = cause instanceof CommanderError && cause.exitCode === 0 ? EXIT.done : EXIT.failure;
  }
  // Left to end by itself, Node collects garbage and frees its heap, which is a twentieth of a small build. Only a
  // plugin could still have work to do after one.
  if (BUILD_COMMANDS.includes(program.args[0] ?? "") && !launcher.hasImported && isAllWritten()) process.exit();
}
