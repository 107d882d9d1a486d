// Places the labels of the 2D view, so that none hides a marker or another label. All sizes are in pixels.
import type { Point } from "./find-previews.js";

export interface MapLabel {
  readonly text: string;
  /** The marker's centre, from the view's top left corner. */
  readonly at: Point;
}

interface Box {
  readonly centre: Point;
  readonly halfSize: Point;
}

export const MARKER_RADIUS = 6;
const LETTER_WIDTH = 6;
const HALF_HEIGHT = 6;
const MOST_LABELS = 40;
/** Only the first markers are tried, since each try looks at every marker. */
const MOST_TRIES = 200;

/**
 * Returns the offset of each label's centre from its marker, or undefined for a label that has no room. With
 * `insistsOnFirst`, the first label is placed even so.
 */
export function placeLabels(labels: readonly MapLabel[], size: Point, insistsOnFirst: boolean): (Point | undefined)[] {
  const taken = labels.map(({ at }): Box => ({ centre: at, halfSize: [MARKER_RADIUS, MARKER_RADIUS] }));
  const isFree = (box: Box) => isInside(box, size) && !taken.some((other) => overlap(box, other));
  return labels.slice(0, MOST_TRIES).map(({ text, at }, i) => {
    if (taken.length - labels.length >= MOST_LABELS) return undefined;
    const boxes = boxesAround(at, (text.length * LETTER_WIDTH) / 2, size);
    const box =
      boxes.find(isFree) ?? (i === 0 && insistsOnFirst ? boxes.find((each) => isInside(each, size)) : undefined);
    if (box) taken.push(box);
    return box && [box.centre[0] - at[0], box.centre[1] - at[1]];
  });
}

/** Lists the places above, below and beside a marker. Those above and below are pushed inwards at the view's sides. */
function boxesAround([x, y]: Point, halfWidth: number, [width]: Point): Box[] {
  const gap = MARKER_RADIUS + 2;
  const middle = Math.max(halfWidth, Math.min(x, width - halfWidth));
  const centres: Point[] = [
    [middle, y - gap - HALF_HEIGHT],
    [middle, y + gap + HALF_HEIGHT],
    [x + gap + halfWidth, y],
    [x - gap - halfWidth, y],
  ];
  return centres.map((centre) => ({ centre, halfSize: [halfWidth, HALF_HEIGHT] }));
}

function isInside({ centre, halfSize }: Box, size: Point): boolean {
  return ([0, 1] as const).every(
    (axis) => centre[axis] >= halfSize[axis] && centre[axis] <= size[axis] - halfSize[axis],
  );
}

function overlap(a: Box, b: Box): boolean {
  return ([0, 1] as const).every(
    (axis) => Math.abs(a.centre[axis] - b.centre[axis]) < a.halfSize[axis] + b.halfSize[axis],
  );
}
