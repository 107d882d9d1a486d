// Matches names against the patterns of bake.json's `ignore` and `externalKeys`.

/** Returns a test for the names that one of the patterns matches. `*` and `?` are the only wildcards. */
export function nameMatcher(patterns: readonly string[] | undefined): ((name: string) => boolean) | undefined {
  if (!patterns?.length) return undefined;
  const sources = patterns.map((pattern) =>
    pattern
      .replace(/[^\w*?]/g, "\\$&")
      .replaceAll("*", ".*")
      .replaceAll("?", "."),
  );
  const regExp = new RegExp(`^(?:${sources.join("|")})$`, "s");
  return (name) => regExp.test(name);
}
