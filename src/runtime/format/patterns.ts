// The patterns of `patternProperties`, as a type model stores them.

/**
 * A pattern is stored in the syntax of the `u` flag. Builds and saves of earlier releases may hold one that only
 * compiles without the flag, and their members were sorted by that reading, so it is kept for them.
 */
export function compileStoredPattern(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    return new RegExp(pattern);
  }
}
