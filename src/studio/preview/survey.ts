// What in an asset can be pictured: positions, a map of tiles, and linked files.
import { isMembers } from "../../runtime/format/data/members.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { Handle } from "../../tree/handle.js";
import { hintOf, lookOf } from "../grid/widgets.js";

export interface MapMarker {
  readonly path: Path;
  readonly label: string;
  /** The field of the asset that it is in. */
  readonly family: string;
  readonly x: Handle;
  readonly y: Handle;
}

export interface Tiles {
  readonly rows: readonly string[];
  readonly colours: Readonly<Record<string, unknown>>;
}

export interface LinkedFile {
  readonly path: Path;
  readonly folder: string;
  readonly name: string;
}

const MOST_VISITS = 20_000;
const NAMING_FIELDS = ["id", "name", "key"];

export function surveyOf(asset: Handle | undefined) {
  const found = { spots: [] as MapMarker[], tiles: undefined as Tiles | undefined, files: [] as LinkedFile[] };
  let visits = 0;
  const visit = (handle: Handle, path: Path, owner: unknown) => {
    const { value, attributes } = handle;
    if (value === undefined || value === null || ++visits > MOST_VISITS) return;
    const hint = hintOf(attributes, "widget");
    if (typeof value === "string") {
      const folder = lookOf(handle).attributes["x-file"];
      if (typeof folder === "string") found.files.push({ path, folder, name: value });
    }
    if (typeof value !== "object") return;
    if (hint === "tiles" && Array.isArray(value))
      found.tiles = { rows: value.map(String), colours: Object(hintOf(attributes, "colours")) };
    const { children } = handle;
    const axis = (name: string, index: number) =>
      Array.isArray(value)
        ? hint === "position" && children[index]
        : hint !== "vector" && children.find((child) => child.name.toLowerCase() === name);
    const [x, y] = [axis("x", 0), axis("y", 1)];
    if (x && y && typeof x.value === "number" && typeof y.value === "number") {
      const label =
        nameIn(value) ??
        (path.length > 1 ? nameIn(owner) : undefined) ??
        path.slice(typeof path.at(-1) === "number" || typeof path.at(-2) === "number" ? -2 : -1).join(" ");
      found.spots.push({ path, x, y, label, family: String(path[0]) });
    }
    for (const child of children)
      if (visits <= MOST_VISITS) visit(child, [...path, Array.isArray(value) ? Number(child.name) : child.name], value);
  };
  if (asset) visit(asset, [], undefined);
  return found;
}

function nameIn(value: unknown): string | undefined {
  return isMembers(value)
    ? NAMING_FIELDS.map((field) => value[field]).find((name) => typeof name === "string")
    : undefined;
}
