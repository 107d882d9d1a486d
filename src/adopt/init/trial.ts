// Evaluates proposed types as a build would, with a bake.json that is never written.
import { type FileSystem, PROJECT_FILE } from "../../files/file-system.js";
import { Overlay } from "../../files/overlay.js";
import { Recorder } from "../../files/recorder.js";
import { Project } from "../../repo/project.js";
import { toCommentedJson } from "./write.js";

/** A type as it goes into bake.json, in which any value may be `Explained`. */
export type TypeEntry = Readonly<Record<string, unknown>>;

const ANY_SCHEMA = ".bake/any.schema.json";

/** A type with no `schema` gets one that allows anything. */
export function tryTypes(root: string, disk: FileSystem, entries: ReadonlyMap<string, TypeEntry>): Promise<Project> {
  const types = Object.fromEntries(Array.from(entries, ([name, entry]) => [name, { schema: ANY_SCHEMA, ...entry }]));
  const overlay = new Overlay(disk);
  overlay.unsaved.set(ANY_SCHEMA, Buffer.from("{}"));
  overlay.unsaved.set(PROJECT_FILE, Buffer.from(toCommentedJson({ types })));
  return new Project(root, new Recorder(overlay)).load();
}
