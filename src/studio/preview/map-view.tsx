// Draws everything in an asset that has coordinates on a map, over the asset's tiles if it has any. Dragging a marker,
// or pressing the arrow keys on it, edits its coordinates.
import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import { type Path, toPointer } from "../../runtime/format/data/paths.js";
import type { Handle } from "../../tree/handle.js";
import { isInteger, readOnlyReasonOf } from "../grid/widgets.js";
import { useSession } from "../session/hooks.js";
import type { MapMarker, Tiles } from "./find-previews.js";

interface Props {
  readonly markers: readonly MapMarker[];
  readonly tiles: Tiles | undefined;
  readonly selected: Path;
  onSelect(path: Path): void;
}

type Point = readonly [x: number, y: number];
type Bounds = readonly [left: number, top: number, width: number, height: number];

/** The number of colours for markers, which preview.css gives to the classes `family-0` and up. */
const MARKER_COLOURS = 5;
const MOST_LABELS = 24;
const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function MapView({ markers, tiles, selected, onSelect }: Props) {
  const session = useSession();
  const svg = useRef<SVGSVGElement>(null);
  const [drag, setDrag] = useState<{ pointer: string; at: Point; grabOffset: Point; isHeld: boolean }>();
  const [error, setError] = useState<string>();
  const bounds = boundsOf(markers, tiles);
  // Markers and labels are sized in hundredths of the map, so they look the same at any scale.
  const unit = Math.max(bounds[2], bounds[3]) / 100;
  const defaultStep = 10 ** Math.floor(Math.log10(unit));
  const fields = [...new Set(markers.map(({ topField }) => topField))];
  const labelled = markersToLabel(markers, unit);
  const stepOf = ({ type, attributes }: Handle) => Number(attributes.multipleOf ?? (isInteger(type) ? 1 : defaultStep));
  const snapped = (axis: Handle, value: number) =>
    Number((Math.round(value / stepOf(axis)) * stepOf(axis)).toPrecision(12)) + 0;
  const pointAt = ({ clientX, clientY }: PointerEvent): Point => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.current?.getScreenCTM()?.inverse());
    return [x, y];
  };
  const move = async ({ x, y, path }: MapMarker, from: Point, to: Point) => {
    // The marker moves before the edit is saved, so that the next arrow key continues from the new point.
    const shown = { pointer: toPointer(path), at: to, grabOffset: to, isHeld: false };
    setDrag(shown);
    const moved = [x, y].filter((_, i) => from[i] !== to[i]);
    const readOnlyReason = moved.map(readOnlyReasonOf).find(Boolean);
    const commands = moved.flatMap((axis) => axis.commands({ op: "set", value: to[axis === x ? 0 : 1] }));
    const outcome = readOnlyReason || commands.length === 0 ? undefined : await session.apply("sources", commands);
    setError(outcome?.ok === false ? outcome.reason : readOnlyReason);
    setDrag((now) => (now === shown ? undefined : now));
  };

  const renderMarker = (marker: MapMarker) => {
    const pointer = toPointer(marker.path);
    const savedPoint: Point = [marker.x.value as number, marker.y.value as number];
    const dragged = drag?.pointer === pointer ? drag : undefined;
    const [x, y] = dragged?.at ?? savedPoint;
    const isSelected =
      selected.length > 0 &&
      `${toPointer(selected)}/`.startsWith(
        `${toPointer(marker.path.slice(0, marker.path.length > 2 ? -1 : undefined))}/`,
      );
    const onPointerDown = (event: PointerEvent) => {
      const [px, py] = pointAt(event);
      event.currentTarget.setPointerCapture(event.pointerId);
      setDrag({ pointer, at: savedPoint, grabOffset: [px - savedPoint[0], py - savedPoint[1]], isHeld: true });
    };
    const onPointerMove = (event: PointerEvent) => {
      const [px, py] = pointAt(event);
      if (dragged?.isHeld)
        setDrag({
          ...dragged,
          at: [snapped(marker.x, px - dragged.grabOffset[0]), snapped(marker.y, py - dragged.grabOffset[1])],
        });
    };
    const onPointerUp = () => {
      if (dragged?.isHeld) void move(marker, savedPoint, dragged.at);
    };
    const onKeyDown = (event: KeyboardEvent) => {
      const direction = ARROWS[event.key];
      const stepped = (axis: Handle, from: number, by: number) => (by ? snapped(axis, from + by * stepOf(axis)) : from);
      if (event.key === "Escape") setDrag(undefined);
      if (direction) event.preventDefault();
      if (direction)
        void move(marker, [x, y], [stepped(marker.x, x, direction[0]), stepped(marker.y, y, direction[1])]);
    };
    const side = (x - bounds[0]) / bounds[2];
    return (
      // biome-ignore lint/a11y/useSemanticElements: SVG has no buttons.
      <g
        key={pointer}
        role="button"
        tabIndex={0}
        aria-label={`${marker.label} at ${x}, ${y}`}
        className={`mark family-${fields.indexOf(marker.topField) % MARKER_COLOURS}${isSelected ? " selected" : ""}`}
        transform={`translate(${x} ${y}) scale(${unit})`}
        onFocus={() => onSelect(marker.path)}
        {...{ onPointerDown, onPointerMove, onPointerUp, onKeyDown }}
      >
        <circle r={1.7} />
        {(labelled.has(marker) || isSelected) && (
          <text
            y={(y - bounds[1]) / bounds[3] < 0.1 ? 4.6 : -2.6}
            textAnchor={side < 0.15 ? "start" : side > 0.85 ? "end" : "middle"}
            x={side < 0.15 ? -2 : side > 0.85 ? 2 : 0}
          >
            {dragged ? `${x}, ${y}` : marker.label}
          </text>
        )}
      </g>
    );
  };
  return (
    <figure className="map">
      <svg ref={svg} viewBox={bounds.join(" ")} aria-label="Positions">
        <title>Drag a mark to move it</title>
        {tiles && <TileLayer tiles={tiles} />}
        {markers.map(renderMarker)}
      </svg>
      {error && (
        <p className="fault" role="alert">
          {error}
        </p>
      )}
    </figure>
  );
}

/** Chooses the markers that get a label: the first ones whose labels would not overlap. */
function markersToLabel(markers: readonly MapMarker[], unit: number): Set<MapMarker> {
  const kept: MapMarker[] = [];
  const gap = (a: Handle, b: Handle) => Math.abs(Number(a.value) - Number(b.value)) / unit;
  for (const marker of markers) {
    const isClear = ({ x, y, label }: MapMarker) =>
      gap(y, marker.y) > 3 || gap(x, marker.x) > 0.75 * (label + marker.label).length;
    if (kept.length < MOST_LABELS && kept.every(isClear)) kept.push(marker);
  }
  return new Set(kept);
}

/** Draws the tiles as one SVG path for each letter, which is far fewer elements than one for each tile. */
function TileLayer({ tiles: { rows, colours } }: { tiles: Tiles }) {
  const paths = new Map<string, string>();
  for (const [y, row] of rows.entries())
    for (const [x, letter] of [...row].entries())
      paths.set(letter, `${paths.get(letter) ?? ""}M${x - 0.48} ${y - 0.48}h.96v.96h-.96z`);
  const colourOf = (letter: string) => {
    const given = String(colours[letter]);
    return /^#?\w+$/.test(given) && Object.hasOwn(colours, letter)
      ? given
      : `hsl(${(letter.codePointAt(0) ?? 0) * 47} 25% 60%)`;
  };
  return Array.from(paths, ([letter, path]) => <path key={letter} d={path} fill={colourOf(letter)} />);
}

function boundsOf(markers: readonly MapMarker[], tiles: Tiles | undefined): Bounds {
  const corners: Point[] = tiles
    ? [
        [0, 0],
        [Math.max(1, ...tiles.rows.map(({ length }) => length)) - 1, tiles.rows.length - 1],
      ]
    : [];
  const points = [...corners, ...markers.map(({ x, y }) => [x.value, y.value] as Point)];
  const extentOf = (axis: 0 | 1) =>
    [Math.min(...points.map((point) => point[axis])), Math.max(...points.map((point) => point[axis]))] as const;
  const [[left, right], [top, bottom]] = [extentOf(0), extentOf(1)];
  const margin = tiles ? 0.5 : Math.max(right - left, bottom - top, 8) * 0.25;
  return [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin];
}
