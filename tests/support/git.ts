// A test project as a git repository.
import { expect } from "vitest";

const IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];

export const git = (project, ...words) => project.run("git", [...IDENTITY, ...words]);

/** Runs a git command that must succeed, and gives what it printed. */
export const mustGit = (project, ...words) => project.must("git", ...IDENTITY, ...words);

/** Commits every file, in a new repository if need be. */
export function commit(project) {
  mustGit(project, "init", "-qb", "main");
  mustGit(project.write({ ".gitignore": "build\n" }), "add", "-A");
  mustGit(project, "commit", "--allow-empty", "-qm", "A change");
  return project;
}

/** The lines that `bake diff` prints, which must come with no warning. */
export function diffLines(project, ...words) {
  const { status, stdout, stderr } = project.bake("diff", ...words);
  expect({ status, stderr }).toEqual({ status: 0, stderr: stdout ? "" : "no asset has changed\n" });
  return stdout.split("\n").slice(0, -1);
}

export const diffData = (project, ...words) => JSON.parse(project.bake("diff", ...words, "--json").stdout);
