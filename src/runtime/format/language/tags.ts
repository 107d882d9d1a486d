// Compares language tags, in which case does not matter, and `_` may stand for `-`.

export function normalTag(tag: string): string {
  return tag.toLowerCase().replaceAll("_", "-");
}

/** Returns the normal form of a tag and of each more general one: `zh-hant-tw`, `zh-hant`, `zh`. */
export function withMoreGeneral(tag: string): string[] {
  const subtags = normalTag(tag).split("-");
  return subtags.map((_, dropped) => subtags.slice(0, subtags.length - dropped).join("-"));
}
