// The types of script values. A type is a string such as `List<Number>`, so types compare with `===` and are stored as
// they are.
//
// There are more types than a script can write: `@Weapon` is an asset, `@Weapon/stats` is an object inside an asset,
// and `Any` is a value whose type is known only at run time.

export type Type = string;

export const ANY = "Any";
/** The result type of a function that returns no value. */
export const NOTHING = "Nothing";

/**
 * Returns how many number registers a value of the type takes. A width of 0 means that it takes a reference register.
 */
export function widthOf(type: Type): number {
  return type === "Number" || type === "Bool" ? 1 : type === "Vec2" ? 2 : type === "Vec3" ? 3 : 0;
}

export function listOf(item: Type): Type {
  return `List<${item}>`;
}

/** Returns the type of a list's items, or undefined if the type is not a list. */
export function itemTypeOf(type: Type): Type | undefined {
  return type.startsWith("List<") ? type.slice(5, -1) : undefined;
}

/** Returns the type without any `List<>` around it, such as `Number` for `List<List<Number>>`. */
export function innermostTypeOf(type: Type): Type {
  return type.replace(/List<|>/g, "");
}

/**
 * Returns the type of an asset of the type `name`, or of an object inside it. Each step is a field's name, `[]` for a
 * list's item, or `{}` for a map's value.
 */
export function contentType(name: string, ...steps: string[]): Type {
  return `@${[name, ...steps].map(encodeURIComponent).join("/")}`;
}

/** Returns the name and the steps that `contentType` was given, or an empty array if the type is not a content type. */
export function contentPathOf(type: Type): string[] {
  return type.startsWith("@") ? type.slice(1).split("/").map(decodeURIComponent) : [];
}

/** Returns the type as messages write it, such as `Weapon.stats` for `@Weapon/stats`. */
export function describeType(type: Type): string {
  return type.replace(/@[^>]+/, (inner) =>
    contentPathOf(inner)
      .join(".")
      .replace(/\.(\[\]|\{\})/g, "$1"),
  );
}

/** Returns the type as messages write it, with an article: "a Number", "an Entity". */
export function typeWithArticle(type: Type): string {
  return `${/^@?[aeio]/i.test(type) ? "an" : "a"} ${describeType(type)}`;
}
