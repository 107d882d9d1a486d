// What the steps of an edit work on: a project that reads through a transaction's unsaved files.
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import type { Project } from "../repo/project.js";
import type { Transaction } from "./transaction.js";

export interface UnsavedProject {
  readonly project: Project;
  readonly transaction: Transaction;
  /** Has the project read these files again, as the transaction has them now. */
  refresh(files: readonly string[]): Promise<void>;
}

export function errorsOf(project: Project): Diagnostic[] {
  return project.diagnostics().filter(isError);
}
