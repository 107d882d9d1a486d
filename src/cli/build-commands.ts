// This file declares `bake build` and `bake check`, whose code is in build.ts.
import { type Command, Option } from "commander";
import type { BuildFlags } from "./build.js";
import { command, TARGET } from "./program.js";

export function declareBuild(): void {
  withBuildOptions(
    command<BuildFlags>(
      "build",
      "check the content, and bake what changed",
      ["bake build", "bake build --frozen --strict --reporter github"],
      async (flags) => (await import("./build.js")).build(flags, false),
    ),
  )
    .option("--explain", "say why each asset was baked")
    .option("--depfile <file>", "list what the build read, for ninja and make");
}

export function declareCheck(): void {
  withBuildOptions(
    command<BuildFlags>(
      "check",
      "check the content, and write nothing",
      ["bake check --strict", "bake check --against shipped/1.0"],
      async (flags) => (await import("./build.js")).build(flags, true),
    ),
  )
    .option("--against <build>", "also fail on what would break a game that was compiled with that build")
    .option("--allow-unknown-members", "that game loads with allowUnknownMembers");
}

function withBuildOptions(added: Command): Command {
  return added
    .option(...TARGET)
    .option("--strict", "make warnings errors")
    .option("--frozen", "fail if bake.lock would change")
    .option("--json", "print the result as one JSON object")
    .addOption(new Option("--reporter <name>", "also annotate pull requests, with github").choices(["text", "github"]));
}
