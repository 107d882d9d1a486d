// Turns a drag or an arrow key in the 2D view into one edit of a marker's coordinates.
import { useState } from "react";
import { type Path, toPointer, valueAt } from "../../runtime/format/data/paths.js";
import type { Command } from "../../tree/commands.js";
import type { Handle } from "../../tree/handle.js";
import { isInteger, readOnlyReasonOf } from "../grid/widgets.js";
import { useSession } from "../session/hooks.js";
import { type MapMarker, type Point, savedPointOf } from "./find-previews.js";

/** A move that is under way, or is being saved. */
export interface MarkerMove {
  readonly marker: MapMarker;
  readonly from: Point;
  readonly to: Point;
  /** What the user saw when the move began. The edit is refused if the file no longer says so. */
  readonly expectations: readonly Command[];
}

/** A hand wobbles by up to this many pixels, in a click and across the direction of a drag. */
const WOBBLE_PIXELS = 4;

export function useMarkerMoves(id: string, asset: Handle) {
  const session = useSession();
  const [moves, setMoves] = useState<ReadonlyMap<string, MarkerMove>>(new Map());
  const [error, setError] = useState<string>();
  const keyOf = (marker: MapMarker) => toPointer(marker.path);
  // A marker is drawn at its new point before that is saved, so that the next move continues from there.
  const pointOf = (marker: MapMarker) => moves.get(keyOf(marker))?.to ?? savedPointOf(marker);
  const show = (move: MarkerMove) => setMoves((now) => new Map(now).set(keyOf(move.marker), move));
  const drop = (move: MarkerMove) => setMoves((now) => new Map([...now].filter(([, each]) => each !== move)));
  return {
    error,
    pointOf,
    isMoving: (marker: MapMarker) => moves.has(keyOf(marker)),
    show,
    drop,
    begin(marker: MapMarker): MarkerMove {
      const from = pointOf(marker);
      return { marker, from, to: from, expectations: expectationsOf(id, asset.value, marker, from) };
    },
    async save(move: MarkerMove): Promise<void> {
      const { marker, from, to, expectations } = move;
      const moved = [marker.x, marker.y].flatMap((axis, i) => (from[i] === to[i] ? [] : { axis, value: to[i] }));
      const readOnlyReason = moved.map(({ axis }) => readOnlyReasonOf(axis)).find(Boolean);
      const commands = moved.flatMap(({ axis, value }) => axis.commands({ op: "set", value }));
      if (readOnlyReason) setError(readOnlyReason);
      else if (commands.length > 0) {
        show(move);
        const outcome = await session.apply("sources", [...expectations, ...commands]);
        setError(outcome.ok ? undefined : `${marker.label} was not moved: ${outcome.reason}`);
      }
      drop(move);
    },
  };
}

/** Returns where a drag by `offset` leads. An axis along which the pointer has hardly moved keeps its exact value. */
export function dragTarget({ marker, from }: MarkerMove, offset: Point, pixel: number): Point {
  const along = (axis: Handle, i: 0 | 1) => {
    const step = stepOf(axis, pixel);
    const isStill = Math.abs(offset[i]) <= Math.max(WOBBLE_PIXELS * pixel, step / 2);
    return isStill ? from[i] : tidy(Math.round((from[i] + offset[i]) / step) * step);
  };
  return [along(marker.x, 0), along(marker.y, 1)];
}

/** Returns where an arrow key leads. It adds a step and rounds nothing, so the opposite key leads back. */
export function stepTarget({ marker, from }: MarkerMove, direction: Point, pixel: number): Point {
  const along = (axis: Handle, i: 0 | 1) =>
    direction[i] ? tidy(from[i] + direction[i] * stepOf(axis, pixel)) : from[i];
  return [along(marker.x, 0), along(marker.y, 1)];
}

/** A fraction moves by the power of ten that is just wider than a pixel, so zooming in gives finer steps. */
function stepOf({ type, attributes }: Handle, pixel: number): number {
  return Number(attributes.multipleOf ?? (isInteger(type) ? 1 : 10 ** Math.ceil(Math.log10(pixel))));
}

/** Removes the error of binary arithmetic, and the sign of zero. */
function tidy(value: number): number {
  return Number(value.toPrecision(14)) + 0;
}

/**
 * A list's item is known only by its index. So besides the coordinates, the plain values of the item that holds the
 * marker are expected, which tells it from an item that has since been put in its place.
 */
function expectationsOf(id: string, whole: unknown, { path, x, y }: MapMarker, at: Point): Command[] {
  const expect = (where: Path, value: unknown): Command => ({ op: "expect", id, path: where, value });
  const isList = Array.isArray(valueAt(whole, path));
  const axes = [x, y].map(({ name }) => [...path, isList ? Number(name) : name]);
  const itemPath = path.slice(0, path.findLastIndex((step) => typeof step === "number") + 1);
  const item = itemPath.length > 0 ? valueAt(whole, itemPath) : undefined;
  const others = Object.entries(Object(item)).flatMap(([name, value]) => {
    const where = [...itemPath, Array.isArray(item) ? Number(name) : name];
    const isAxis = axes.some((axis) => toPointer(axis) === toPointer(where));
    return isAxis || typeof value === "object" ? [] : expect(where, value);
  });
  return [...axes.map((axis, i) => expect(axis, at[i])), ...others];
}
