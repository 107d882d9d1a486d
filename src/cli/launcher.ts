// Holds the state that the command shares with launch.ts. The command cannot import that file, which loads its code.

export const launcher = {
  /** Whether code from outside the bundle, such as a plugin, has been loaded. */
  hasImported: false,
  /** The launcher loads each further part of the bundle inside a call of this. */
  aroundLoading: (load: () => void): void => load(),
};
