// `bake infer` writes each missing schema from the sources of its types.
import { inferSchemas, schemaFilesOf } from "../adopt/infer.js";
import { unknownType } from "../analysis/find.js";
import { Failure } from "../diagnostics/failure.js";
import { count, either } from "../diagnostics/phrases.js";
import { printable } from "../diagnostics/print.js";
import { Disk } from "../files/disk.js";
import { writeTexts } from "../files/journal/write.js";
import { Recorder } from "../files/recorder.js";
import { EditGate } from "../repo/edit-gate.js";
import { locateProject } from "../repo/locate-project.js";
import { readProjectFile } from "../repo/project-file.js";
import { examplesOf, faultsLine, summaryOf } from "./infer-summary.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print, printDiagnostics, printError } from "./terminal.js";

export async function infer(type: string | undefined, flags: CommonFlags & { force?: boolean }): Promise<number> {
  const root = locateProject(flags.folder);
  await new EditGate(root).pass();
  const disk = new Disk(root);
  const projectFile = readProjectFile(root, new Recorder(disk), () => {});
  if (type !== undefined && !Object.hasOwn(projectFile.types, type))
    throw unknownType(type, Object.keys(projectFile.types));
  const chosen = schemaFilesOf(root, projectFile).filter(
    ({ types }) => type === undefined || [...types.values()].flat().includes(type),
  );
  const wanted = chosen.filter(({ file }) => flags.force || !disk.read(file));
  for (const { file } of chosen.filter((each) => !wanted.includes(each))) print(`kept  ${file}; --force replaces it`);
  if (wanted.length === 0) return EXIT.done;

  const { texts, emptyTypes: empty, diagnostics, doubts } = await inferSchemas(root, disk, wanted);
  if (texts.size + empty.length === 0) {
    printDiagnostics(diagnostics);
    printError("nothing was written: mend these files first, or leave them out of their sources");
    return EXIT.contentErrors;
  }
  printDiagnostics(examplesOf(diagnostics));
  writeTexts(root, texts, "`bake infer`");
  const { summary, overflow } = summaryOf(doubts);
  for (const line of overflow) print(printable(line));
  for (const [file, text] of texts) {
    const linked = text.match(/"x-ref": /g)?.length;
    print(`wrote ${file}${linked ? `, with ${count(linked, "reference")}` : ""}`);
  }
  if (diagnostics.length > 0) print(faultsLine(diagnostics));
  for (const line of summary) print(printable(line));
  if (empty.length > 0) throw new Failure(`there are no records of ${either(empty, "and")} to infer from`);
  return EXIT.done;
}
