// Finds the parts of an asset that can be previewed: coordinates, a map of tiles, linked files, and the values
// that have a preview of the project's own.
import { isMembers } from "../../runtime/format/data/members.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { StudioModule } from "../../server/studio/api.js";
import type { Handle } from "../../tree/handle.js";
import { hintOf, widgetSpecOf } from "../grid/widgets.js";
import { moduleFor } from "../modules/load.js";

export type Point = readonly [x: number, y: number];

export interface MapMarker {
  readonly path: Path;
  readonly label: string;
  /** The top-level field that the marker lies in. Markers of one field share a colour. */
  readonly topField: string;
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

export interface PreviewedValue {
  readonly path: Path;
  readonly handle: Handle;
  readonly module: StudioModule;
}

const MOST_PREVIEWED_VALUES = 50;
/** The most values that are looked at, since the search runs on every render. */
const MOST_VISITS = 20_000;
const NAMING_FIELDS = ["id", "name", "key"];

export function savedPointOf({ x, y }: MapMarker): Point {
  return [Number(x.value), Number(y.value)];
}

export function findPreviews(asset: Handle | undefined, modules: readonly StudioModule[]) {
  const found = { markers: [] as MapMarker[], tiles: undefined as Tiles | undefined, files: [] as LinkedFile[] };
  const previewed: PreviewedValue[] = [];
  const hasPreviews = modules.some(({ kind }) => kind === "preview");
  let visits = 0;
  const visit = (handle: Handle, path: Path, owner: unknown) => {
    const { value, attributes } = handle;
    const module = hasPreviews && moduleFor(modules, "preview", widgetSpecOf(handle).attributes);
    if (module) previewed.push({ path, handle, module });
    if (value === undefined || value === null || ++visits > MOST_VISITS) return;
    const hint = hintOf(attributes, "widget");
    if (typeof value === "string") {
      const folder = widgetSpecOf(handle).attributes["x-file"];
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
      found.markers.push({ path, x, y, label, topField: String(path[0]) });
    }
    for (const child of children)
      if (visits <= MOST_VISITS) visit(child, [...path, Array.isArray(value) ? Number(child.name) : child.name], value);
  };
  if (asset) visit(asset, [], undefined);
  return {
    ...found,
    previewed: previewed.slice(0, MOST_PREVIEWED_VALUES),
    isCut: visits > MOST_VISITS || previewed.length > MOST_PREVIEWED_VALUES,
  };
}

function nameIn(value: unknown): string | undefined {
  return isMembers(value)
    ? NAMING_FIELDS.map((field) => value[field]).find((name) => typeof name === "string")
    : undefined;
}
