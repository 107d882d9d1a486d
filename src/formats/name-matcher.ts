// Matches names against the patterns of bake.json's `ignore` and `externalKeys`.

/** Returns a test for the names that one of the patterns matches. `*` and `?` are the only wildcards. */
export function nameMatcher(patterns: readonly string[] | undefined): ((name: string) => boolean) | undefined {
  const pattern = namePattern(patterns);
  const regExp = pattern === undefined ? undefined : new RegExp(pattern);
  return regExp && ((name) => regExp.test(name));
}

/** Returns the same test as the text of a regular expression. */
export function namePattern(patterns: readonly string[] | undefined): string | undefined {
  if (!patterns?.length) return undefined;
  const sources = patterns.map((pattern) =>
    pattern
      .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
      .replaceAll("*", "[\\s\\S]*")
      .replaceAll("?", "[\\s\\S]"),
  );
  return `^(?:${sources.join("|")})$`;
}
