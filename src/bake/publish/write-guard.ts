// The interface by which a watcher holds back the files that a build would write in the project.

/** Lets a watcher keep a build from writing files that git may be about to read or replace. */
export interface WriteGuard {
  /**
   * Returns those of the project's `files` that must wait for a later build. Throws a `Failure` if the whole build,
   * whose manifest is at `manifest`, must wait.
   */
  filesToHold(files: readonly string[], manifest: string): ReadonlySet<string>;
  /** Whether the answer of `filesToHold` still stands. It is asked at the last moment before any file is replaced. */
  mayCommit(): boolean;
}
