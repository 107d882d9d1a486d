// Finds the place of a syntax error in a processor's code. Node leaves it out of the error that `import` gives, and
// tells it only when asked to check a file.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import type { Note } from "../../../diagnostics/diagnostic.js";

export function whereSyntaxError(message: string, files: readonly string[], root: string): Note | undefined {
  for (const file of files.filter((each) => /\.[cm]?js$/.test(each))) {
    const { stderr } = spawnSync(process.execPath, ["--check", resolve(root, file)], { encoding: "utf8" });
    const [, line, indent = ""] = /:(\d+)\r?\n.*\r?\n(?:([ \t]*)\^)?/.exec(stderr ?? "") ?? [];
    if (line && stderr.includes(`SyntaxError: ${message}`))
      return { message: "the mistake is here", file, line: Number(line), column: indent.length + 1 };
  }
  return undefined;
}
