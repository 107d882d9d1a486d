// Draws everything in an asset that has coordinates on a map, over the asset's tiles if it has any. Dragging a marker,
// or pressing the arrow keys on it, edits its coordinates.
import { type KeyboardEvent, type PointerEvent, useRef } from "react";
import { type Path, toPointer } from "../../runtime/format/data/paths.js";
import type { Handle } from "../../tree/handle.js";
import { IconButton } from "../icons.js";
import { type Bounds, boundsOf, useCamera } from "./camera.js";
import type { MapMarker, Point, Tiles } from "./find-previews.js";
import { MARKER_RADIUS, type MapLabel, placeLabels } from "./map-labels.js";
import { dragTarget, type MarkerMove, stepTarget, useMarkerMoves } from "./marker-moves.js";
import { TileLayer } from "./tile-layer.js";

interface Props {
  readonly id: string;
  readonly asset: Handle;
  readonly markers: readonly MapMarker[];
  readonly tiles: Tiles | undefined;
  readonly selected: Path;
  onSelect(path: Path): void;
}

/** A press of the pointer that is still held. It moves a marker if it began on one, and otherwise pans the view. */
interface Press {
  readonly screenPoint: Point;
  readonly view: Bounds;
  readonly pixel: number;
  move: MarkerMove | undefined;
}

/** The number of colours for markers, which preview.css gives to the classes `family-0` and up. */
const MARKER_COLOURS = 5;
const ZOOM_STEP = 1.5;
/** How many pixels from its centre a marker can be grabbed. */
const GRAB_RADIUS = 11;
const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function MapView({ id, asset, markers, tiles, selected, onSelect }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const press = useRef<Press>(undefined);
  const whole = boundsOf(markers, tiles);
  const camera = useCamera(svg, whole);
  const moves = useMarkerMoves(id, asset);
  const { view, pixel } = camera;
  const fields = [...new Set(markers.map(({ topField }) => topField))];
  const current = selectedMarker(markers, selected);

  const onPointerDown = (event: PointerEvent) => {
    if (event.button !== 0) return;
    // The nearest marker is taken, and not the one that is drawn on top, so a marker under another can be grabbed.
    const [x, y] = camera.pointAt(event);
    const distanceTo = (marker: MapMarker) => Math.hypot(moves.pointOf(marker)[0] - x, moves.pointOf(marker)[1] - y);
    const [grabbed] = markers
      .filter((marker) => distanceTo(marker) <= GRAB_RADIUS * pixel)
      .sort((a, b) => distanceTo(a) - distanceTo(b) || Number(b === current) - Number(a === current));
    event.currentTarget.setPointerCapture(event.pointerId);
    press.current = { screenPoint: [event.clientX, event.clientY], view, pixel, move: grabbed && moves.begin(grabbed) };
    const element = grabbed && svg.current?.querySelectorAll<SVGElement>(".mark")[markers.indexOf(grabbed)];
    (element ?? svg.current)?.focus({ preventScroll: true });
  };
  const onPointerMove = ({ clientX, clientY, shiftKey }: PointerEvent) => {
    const held = press.current;
    if (!held) return;
    const [dx, dy] = [(clientX - held.screenPoint[0]) * held.pixel, (clientY - held.screenPoint[1]) * held.pixel];
    if (!held.move) return camera.show([held.view[0] - dx, held.view[1] - dy, held.view[2], held.view[3]]);
    const straight: Point = Math.abs(dx) >= Math.abs(dy) ? [dx, 0] : [0, dy];
    held.move = { ...held.move, to: dragTarget(held.move, shiftKey ? straight : [dx, dy], held.pixel) };
    moves.show(held.move);
  };
  const release = (finish: (move: MarkerMove) => unknown) => {
    if (press.current?.move) finish(press.current.move);
    press.current = undefined;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    if (factor) zoom(factor);
    else if (event.key === "0") camera.fit();
    else if (event.key === "Escape") release(moves.drop);
  };
  const zoom = (factor: number) => {
    const point = current && moves.pointOf(current);
    camera.zoom(factor, point && camera.contains(point) ? point : undefined);
  };
  const onMarkerKeyDown = (event: KeyboardEvent, marker: MapMarker) => {
    const direction = ARROWS[event.key];
    if (!direction || event.altKey || press.current) return;
    event.preventDefault();
    const move = moves.begin(marker);
    const to = stepTarget(move, direction, pixel);
    camera.keepInSight(to);
    void moves.save({ ...move, to });
  };

  const placed = (marker: MapMarker) => `translate(${moves.pointOf(marker).join(" ")}) scale(${pixel})`;
  const renderMarker = (marker: MapMarker) => (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no buttons.
    <g
      key={toPointer(marker.path)}
      role="button"
      tabIndex={0}
      aria-label={`${marker.label} at ${moves.pointOf(marker).join(", ")}`}
      className={`mark family-${fields.indexOf(marker.topField) % MARKER_COLOURS}${marker === current ? " selected" : ""}`}
      transform={placed(marker)}
      onFocus={() => {
        camera.keepInSight(moves.pointOf(marker));
        onSelect(marker.path);
      }}
      onKeyDown={(event) => onMarkerKeyDown(event, marker)}
    >
      <circle r={MARKER_RADIUS} />
    </g>
  );
  const labelled = [...new Set([current ?? [], markers].flat())].filter((each) => camera.contains(moves.pointOf(each)));
  const labels = labelled.map((marker): MapLabel => {
    const [x, y] = moves.pointOf(marker);
    return {
      text: moves.isMoving(marker) ? `${x}, ${y}` : marker.label,
      at: [(x - view[0]) / pixel, (y - view[1]) / pixel],
    };
  });
  const offsets = placeLabels(labels, [view[2] / pixel, view[3] / pixel], labelled[0] === current);
  const renderLabel = (marker: MapMarker, i: number) =>
    offsets[i] && (
      <text key={toPointer(marker.path)} transform={placed(marker)} x={offsets[i][0]} y={offsets[i][1]}>
        {labels[i]?.text}
      </text>
    );
  return (
    <figure className="map">
      <div className="zoom">
        <IconButton icon="plus" data-repeatable label="Zoom in" hint="+" onClick={() => zoom(ZOOM_STEP)} />
        <IconButton icon="minus" data-repeatable label="Zoom out" hint="-" onClick={() => zoom(1 / ZOOM_STEP)} />
        <IconButton icon="fit" label="Show the whole map" hint="0" onClick={camera.fit} />
      </div>
      <svg
        ref={svg}
        viewBox={view.join(" ")}
        aria-label="Positions"
        tabIndex={-1}
        // The press has already given the focus to the nearest marker, which the browser would give to the topmost.
        onMouseDown={(event) => event.preventDefault()}
        onPointerUp={() => release(moves.save)}
        onPointerCancel={() => release(moves.drop)}
        {...{ onPointerDown, onPointerMove, onKeyDown }}
      >
        <title>Drag a mark to move it. F8 comes here from the fields.</title>
        {tiles && <TileLayer tiles={tiles} />}
        {markers.map(renderMarker)}
        <g className="labels">{labelled.map(renderLabel)}</g>
      </svg>
      {moves.error && (
        <p className="fault" role="alert">
          {moves.error}
        </p>
      )}
    </figure>
  );
}

/** Returns the marker that holds the selected value, or else the first marker of the list item that holds it. */
function selectedMarker(markers: readonly MapMarker[], selected: Path): MapMarker | undefined {
  const holdsSelected = (path: Path) => path.every((step, i) => String(step) === String(selected[i]));
  return (
    markers.findLast(({ path }) => holdsSelected(path)) ??
    markers.find(({ path }) => path.length > 2 && holdsSelected(path.slice(0, -1)))
  );
}
