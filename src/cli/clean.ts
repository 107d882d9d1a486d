// `bake clean`
import { clean as removeOutput } from "../bake/clean.js";
import { count } from "../diagnostics/phrases.js";
import { locateProject } from "../repo/locate-project.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print } from "./terminal.js";

export function clean({ folder }: CommonFlags): number {
  print(`removed ${count(removeOutput(locateProject(folder)), "file")} and the cache`);
  return EXIT.done;
}
