// The type model stores the patterns of `patternProperties` as text, and this file compiles them.

/**
 * A pattern is stored in the syntax of the `u` flag. Builds and saves of earlier releases may hold one that only
 * compiles without the flag, and their members were put in slots by that reading, so it is the fallback.
 */
export function compileStoredPattern(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    return new RegExp(pattern);
  }
}
