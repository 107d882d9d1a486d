// Everything in an asset that has a position, seen from above. Dragging a mark, or the arrow keys on it, moves it.
import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import { type Path, toPointer } from "../../runtime/format/data/paths.js";
import type { Handle } from "../../tree/handle.js";
import { isWhole, lockOf } from "../grid/widgets.js";
import { useSession } from "../session/hooks.js";
import type { MapMarker, Tiles } from "./survey.js";

interface Props {
  readonly spots: readonly MapMarker[];
  readonly tiles: Tiles | undefined;
  readonly selected: Path;
  onSelect(path: Path): void;
}

type Point = readonly [x: number, y: number];
type Bounds = readonly [left: number, top: number, width: number, height: number];

const FAMILIES = 5;
const MOST_LABELS = 24;
const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function MapView({ spots, tiles, selected, onSelect }: Props) {
  const session = useSession();
  const svg = useRef<SVGSVGElement>(null);
  const [drag, setDrag] = useState<{ pointer: string; at: Point; grip: Point; isHeld: boolean }>();
  const [fault, setFault] = useState<string>();
  const bounds = boundsOf(spots, tiles);
  const unit = Math.max(bounds[2], bounds[3]) / 100;
  const grain = 10 ** Math.floor(Math.log10(unit));
  const families = [...new Set(spots.map(({ family }) => family))];
  const labelled = withRoom(spots, unit);
  const stepOf = ({ type, attributes }: Handle) => Number(attributes.multipleOf ?? (isWhole(type) ? 1 : grain));
  const snapped = (axis: Handle, value: number) =>
    Number((Math.round(value / stepOf(axis)) * stepOf(axis)).toPrecision(12)) + 0;
  const pointAt = ({ clientX, clientY }: PointerEvent): Point => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.current?.getScreenCTM()?.inverse());
    return [x, y];
  };
  const move = async ({ x, y, path }: MapMarker, from: Point, to: Point) => {
    // Shown there at once, so that the next key goes on from it.
    const shown = { pointer: toPointer(path), at: to, grip: to, isHeld: false };
    setDrag(shown);
    const moved = [x, y].filter((_, i) => from[i] !== to[i]);
    const lock = moved.map(lockOf).find(Boolean);
    const commands = moved.flatMap((axis) => axis.commands({ op: "set", value: to[axis === x ? 0 : 1] }));
    const outcome = lock || commands.length === 0 ? undefined : await session.apply("sources", commands);
    setFault(outcome?.ok === false ? outcome.reason : lock);
    setDrag((now) => (now === shown ? undefined : now));
  };

  const mark = (spot: MapMarker) => {
    const pointer = toPointer(spot.path);
    const own: Point = [spot.x.value as number, spot.y.value as number];
    const dragged = drag?.pointer === pointer ? drag : undefined;
    const [x, y] = dragged?.at ?? own;
    const isSelected =
      selected.length > 0 &&
      `${toPointer(selected)}/`.startsWith(`${toPointer(spot.path.slice(0, spot.path.length > 2 ? -1 : undefined))}/`);
    const onPointerDown = (event: PointerEvent) => {
      const [px, py] = pointAt(event);
      event.currentTarget.setPointerCapture(event.pointerId);
      setDrag({ pointer, at: own, grip: [px - own[0], py - own[1]], isHeld: true });
    };
    const onPointerMove = (event: PointerEvent) => {
      const [px, py] = pointAt(event);
      if (dragged?.isHeld)
        setDrag({ ...dragged, at: [snapped(spot.x, px - dragged.grip[0]), snapped(spot.y, py - dragged.grip[1])] });
    };
    const onPointerUp = () => {
      if (dragged?.isHeld) void move(spot, own, dragged.at);
    };
    const onKeyDown = (event: KeyboardEvent) => {
      const way = ARROWS[event.key];
      const stepped = (axis: Handle, from: number, by: number) => (by ? snapped(axis, from + by * stepOf(axis)) : from);
      if (event.key === "Escape") setDrag(undefined);
      if (way) event.preventDefault();
      if (way) void move(spot, [x, y], [stepped(spot.x, x, way[0]), stepped(spot.y, y, way[1])]);
    };
    const side = (x - bounds[0]) / bounds[2];
    return (
      // biome-ignore lint/a11y/useSemanticElements: SVG has no buttons.
      <g
        key={pointer}
        role="button"
        tabIndex={0}
        aria-label={`${spot.label} at ${x}, ${y}`}
        className={`mark family-${families.indexOf(spot.family) % FAMILIES}${isSelected ? " selected" : ""}`}
        transform={`translate(${x} ${y}) scale(${unit})`}
        onFocus={() => onSelect(spot.path)}
        {...{ onPointerDown, onPointerMove, onPointerUp, onKeyDown }}
      >
        <circle r={1.7} />
        {(labelled.has(spot) || isSelected) && (
          <text
            y={(y - bounds[1]) / bounds[3] < 0.1 ? 4.6 : -2.6}
            textAnchor={side < 0.15 ? "start" : side > 0.85 ? "end" : "middle"}
            x={side < 0.15 ? -2 : side > 0.85 ? 2 : 0}
          >
            {dragged ? `${x}, ${y}` : spot.label}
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
        {spots.map(mark)}
      </svg>
      {fault && (
        <p className="fault" role="alert">
          {fault}
        </p>
      )}
    </figure>
  );
}

/** The first spots whose labels would not lie on each other. */
function withRoom(spots: readonly MapMarker[], unit: number): Set<MapMarker> {
  const kept: MapMarker[] = [];
  const gap = (a: Handle, b: Handle) => Math.abs(Number(a.value) - Number(b.value)) / unit;
  for (const spot of spots) {
    const isClear = ({ x, y, label }: MapMarker) =>
      gap(y, spot.y) > 3 || gap(x, spot.x) > 0.75 * (label + spot.label).length;
    if (kept.length < MOST_LABELS && kept.every(isClear)) kept.push(spot);
  }
  return new Set(kept);
}

/** One path for each letter. */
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

function boundsOf(spots: readonly MapMarker[], tiles: Tiles | undefined): Bounds {
  const corners: Point[] = tiles
    ? [
        [0, 0],
        [Math.max(1, ...tiles.rows.map(({ length }) => length)) - 1, tiles.rows.length - 1],
      ]
    : [];
  const points = [...corners, ...spots.map(({ x, y }) => [x.value, y.value] as Point)];
  const spanOf = (axis: 0 | 1) =>
    [Math.min(...points.map((point) => point[axis])), Math.max(...points.map((point) => point[axis]))] as const;
  const [[left, right], [top, bottom]] = [spanOf(0), spanOf(1)];
  const margin = tiles ? 0.5 : Math.max(right - left, bottom - top, 8) * 0.25;
  return [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin];
}
