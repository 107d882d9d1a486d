// The types of scripts, as text, so that they compare with `===` and are stored as they are.
//
// Beside those that a script can write, `@Weapon` is an asset, `@Weapon/stats` is an object inside one, and `Any` is
// what is known only at run time.

export type Type = string;

export const ANY = "Any";
/** The result of a function that has none. */
export const NOTHING = "Nothing";

/** How many number registers a value takes. With none, it takes a reference register. */
export function widthOf(type: Type): number {
  return type === "Number" || type === "Bool" ? 1 : type === "Vec2" ? 2 : type === "Vec3" ? 3 : 0;
}

export function listOf(item: Type): Type {
  return `List<${item}>`;
}

export function itemOf(type: Type): Type | undefined {
  return type.startsWith("List<") ? type.slice(5, -1) : undefined;
}

export function leafOf(type: Type): Type {
  return type.replace(/List<|>/g, "");
}

/** A step is a field's name, or `[]` for an item, or `{}` for a map's value. */
export function contentType(name: string, ...steps: string[]): Type {
  return `@${[name, ...steps].map(encodeURIComponent).join("/")}`;
}

/** The parts that `contentType` was given; none for another type. */
export function contentPathOf(type: Type): string[] {
  return type.startsWith("@") ? type.slice(1).split("/").map(decodeURIComponent) : [];
}

export function describeType(type: Type): string {
  return type.replace(/@[^>]+/, (inner) =>
    contentPathOf(inner)
      .join(".")
      .replace(/\.(\[\]|\{\})/g, "$1"),
  );
}

/** "a Number", "an Entity" */
export function aType(type: Type): string {
  return `${/^@?[aeio]/i.test(type) ? "an" : "a"} ${describeType(type)}`;
}
