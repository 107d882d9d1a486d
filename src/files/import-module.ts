// Imports an ES module while the program runs, from the command's bundle as well as from the package's entries.

/** The command's launcher defines this function, since code run from cached bytecode cannot use `import()`. */
declare const importModule: ((specifier: string) => Promise<unknown>) | undefined;

export function importAtRunTime(specifier: string): Promise<unknown> {
  return typeof importModule === "function" ? importModule(specifier) : import(/* @vite-ignore */ specifier);
}
