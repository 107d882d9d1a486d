// What launch.ts, which loads the command's code, tells the command and lets it change.

export interface Launcher {
  /** Whether code from outside the bundle, such as a plugin, has been loaded. */
  hasImported: boolean;
  /** The launcher loads each further part of the bundle inside a call of this. */
  aroundLoading: (load: () => void) => void;
}
