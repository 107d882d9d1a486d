// Runs inference on a test project, in process.
import { expect } from "vitest";
import { inferSchemas, schemaFilesOf } from "../../src/adopt/infer.js";
import { Disk } from "../../src/files/disk.js";
import { Recorder } from "../../src/files/recorder.js";
import { readProjectFile } from "../../src/repo/project-file.js";

/** Infers the schemas of the first `count` types, and writes nothing. `schema` is that of the first. */
export async function inferred(project, count = Number.POSITIVE_INFINITY) {
  const disk = new Disk(project.dir);
  const files = schemaFilesOf(
    project.dir,
    readProjectFile(project.dir, new Recorder(disk), () => {}),
  );
  const result = await inferSchemas(project.dir, disk, files.slice(0, count));
  return { ...result, schema: JSON.parse([...result.texts.values()][0]) };
}

/** Infers the schemas, under which the project must bake with no warning. */
export async function infer(project) {
  const { texts, schema } = await inferred(project);
  expect(await project.write(Object.fromEntries(texts)).faults(), [...texts.values()].join()).toEqual([]);
  return schema;
}
