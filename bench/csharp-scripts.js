// The C# runtime's script machine on .NET, against native Lua 5.4, in the work on entities of scripts.js. Each run is a
// new process, and neither counts the time in which it waits for a core.
import { join } from "node:path";
import { compile, DOTNET_ENVIRONMENT, sourcesIn } from "../tests/support/csharp-compiler.js";
import { median, ROUNDS, row, run } from "./measure.js";
import { ENTITIES, TICKS, VARIANTS } from "./script-work.js";
import { bakeScripts, runEngine, WORK } from "./scripts.js";

export async function csharpScripts(folder) {
  Object.assign(process.env, DOTNET_ENVIRONMENT);
  const dotnet = run(folder, "which", "dotnet").trim();
  const files = [...sourcesIn("runtimes/csharp/Runtime"), join(import.meta.dirname, "csharp/Entities.cs")];
  const program = await compile({ dotnet, platform: "dotnet", name: "entities", files });
  bakeScripts(folder);

  for (const [work, scripts] of Object.entries({ one: 1, many: VARIANTS })) {
    const rounds = Array.from({ length: ROUNDS }, () => ({
      ours: JSON.parse(run(folder, dotnet, program, "build", ...[scripts, ENTITIES, TICKS].map(String))),
      lua: runEngine(folder, "lua5.4", work),
    }));
    if (rounds.some(({ ours, lua }) => ours.checksum !== lua.checksum))
      throw new Error(`the checksums of ${work} differ`);
    const bytes = Math.max(...rounds.map(({ ours }) => ours.bytes));
    const timeOf = (engine, kind = "milliseconds") => median(rounds.map((round) => round[engine][kind]));
    row(`C#: ${WORK[work][0]}; ${bytes} bytes allocated`, timeOf("ours"), "lua5.4", timeOf("lua"), 1);
    row("The same, with the thread on which .NET compiles", timeOf("ours", "allThreads"), "lua5.4", timeOf("lua"));
  }
}
