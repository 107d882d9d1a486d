// Zooms and pans the 2D view, and converts between the screen's pixels and the asset's coordinates.
import { type RefObject, useEffect, useLayoutEffect, useState } from "react";
import { type MapMarker, type Point, savedPointOf, type Tiles } from "./find-previews.js";

export type Bounds = readonly [left: number, top: number, width: number, height: number];

const MOST_ZOOM = 1000;
const LEAST_ZOOM = 1 / 4;
const ZOOM_PER_WHEEL_PIXEL = 1.003;

/** `whole` is what the view shows until the user zooms, pans or moves a marker. */
export function useCamera(svg: RefObject<SVGSVGElement | null>, whole: Bounds) {
  const [chosen, setChosen] = useState<Bounds>();
  const [size, setSize] = useState<Point>([1, 1]);
  const view = chosen ?? whole;
  const [left, top, width, height] = view;
  useLayoutEffect(() => {
    const element = svg.current as SVGSVGElement;
    const measure = () => {
      const box = element.getBoundingClientRect();
      setSize([box.width || 1, box.height || 1]);
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [svg]);

  const pointAt = ({ clientX, clientY }: { clientX: number; clientY: number }): Point => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.current?.getScreenCTM()?.inverse());
    return [x, y];
  };
  /** Zooms in by `factor`, and keeps `around` where it is on the screen. */
  const zoom = (factor: number, [x, y]: Point = [left + width / 2, top + height / 2]) =>
    setChosen((now = whole) => {
      const by = Math.min(Math.max(now[2] / factor, whole[2] / MOST_ZOOM), whole[2] / LEAST_ZOOM) / now[2];
      return [x - (x - now[0]) * by, y - (y - now[1]) * by, now[2] * by, now[3] * by];
    });
  useEffect(() => {
    // React's own wheel handlers are passive, so they could not keep Ctrl and the wheel from zooming the whole page.
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      zoom(ZOOM_PER_WHEEL_PIXEL ** -event.deltaY, pointAt(event));
    };
    const element = svg.current;
    element?.addEventListener("wheel", onWheel, { passive: false });
    return () => element?.removeEventListener("wheel", onWheel);
  });
  const contains = ([x, y]: Point) => x >= left && x <= left + width && y >= top && y <= top + height;
  return {
    view,
    /** The width of one pixel of the screen, in the asset's units. */
    pixel: Math.max(width / size[0], height / size[1]),
    pointAt,
    contains,
    zoom,
    show: setChosen,
    fit: () => setChosen(undefined),
    /** Pans to a point if it is out of sight. Either way the view then stays put, so no edit makes it jump. */
    keepInSight: (point: Point) =>
      setChosen(contains(point) ? view : [point[0] - width / 2, point[1] - height / 2, width, height]),
  };
}

export function boundsOf(markers: readonly MapMarker[], tiles: Tiles | undefined): Bounds {
  const points = markers.map(savedPointOf);
  if (tiles) points.push([0, 0], [Math.max(1, ...tiles.rows.map(({ length }) => length)) - 1, tiles.rows.length - 1]);
  const extentOf = (axis: 0 | 1) =>
    [Math.min(...points.map((point) => point[axis])), Math.max(...points.map((point) => point[axis]))] as const;
  const [[left, right], [top, bottom]] = [extentOf(0), extentOf(1)];
  const extent = Math.max(right - left, bottom - top);
  const margin = tiles ? Math.max(0.5, extent * 0.04) : Math.max(extent, 8) * 0.25;
  return [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin];
}
