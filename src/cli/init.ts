// `bake init` writes a bake.json for the content in a folder, or a small starter project if there is no content.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { proposeTypes } from "../adopt/propose.js";
import { SCHEMA_PATH, STARTER_FILES } from "../adopt/starter.js";
import { Failure } from "../diagnostics/failure.js";
import { formatPosition } from "../diagnostics/print.js";
import { Disk } from "../files/disk.js";
import { PROJECT_FILE } from "../files/file-system.js";
import { writeTexts } from "../files/journal/write.js";
import { Recorder } from "../files/recorder.js";
import { toReadableJson } from "../formats/json/write.js";
import { EditGate } from "../repo/edit-gate.js";
import { sourceTestOf } from "../repo/editable-files.js";
import type { SourceOptions } from "../repo/project-file.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print, printTable } from "./terminal.js";

export async function init({ folder }: CommonFlags): Promise<number> {
  const root = resolve(folder);
  const isSource = sourceTestOf(root);
  await new EditGate(root, undefined, (file) => Object.hasOwn(STARTER_FILES, file) || isSource(file)).pass();
  if (existsSync(join(root, PROJECT_FILE)))
    throw new Failure(`there is a ${PROJECT_FILE} here already, and nothing was changed`);
  const { types, readErrors: unread } = proposeTypes(root, new Recorder(new Disk(root)));
  const hasContent = Object.keys(types).length > 0;
  const files = hasContent ? { [PROJECT_FILE]: `${toReadableJson({ $schema: SCHEMA_PATH, types })}\n` } : STARTER_FILES;
  // bake.json is written first, so that any command finds the project and can roll a part of it back.
  const created = new Map(Object.entries(files).filter(([file]) => !existsSync(join(root, file))));
  writeTexts(root, created, "`bake init`");
  const lines = Object.keys(files).map((file) => `${created.has(file) ? "created" : "kept   "} ${file}`);
  print(lines.join("\n"));
  printTable(Object.entries(types).map(([name, { sources = [] }]) => ["", name, ...sources.flatMap(describe)]));
  for (const diagnostic of unread) print(`left out ${formatPosition(diagnostic)}: ${diagnostic.message}`);
  const next = hasContent
    ? "This is a guess, so look it over. Next, run `bake infer` and `bake build`.\n"
    : "Next, run `bake build`. ";
  print(`\n${next}Commit bake.lock with your content, and have git ignore build/.`);
  return EXIT.done;
}

function describe(source: string | SourceOptions): string[] {
  const { files, records, key } = typeof source === "string" ? ({ files: source } as SourceOptions) : source;
  const [first, ...more] = [files].flat();
  return [
    `${first}${more.length > 0 ? ", ..." : ""}`,
    records ? `records at ${records}${key ? `, by ${key}` : ""}` : "one asset a file",
  ];
}
