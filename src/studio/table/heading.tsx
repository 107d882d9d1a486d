// A column's heading. A click on its title sorts the rows, and its right edge sets the column's width.
// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot place its cells freely.
// biome-ignore-all lint/a11y/useFocusableInteractive: the heading's button and its edge take the focus.
import { useRef } from "react";
import { areEqual } from "../../tree/handle.js";
import { KEY_COLUMN } from "./columns.js";
import type { ChangeSettings, TableSettings } from "./settings.js";
import type { DrawnColumn } from "./viewport.js";

const LEAST_WIDTH = 48;
const MOST_WIDTH = 1200;
/** The keys cover the other columns as those scroll, so they must leave room even in a narrow window. */
const MOST_KEY_WIDTH = 480;
const WIDTH_STEPS: Readonly<Record<string, number>> = { ArrowLeft: -20, ArrowRight: 20 };

interface Props {
  readonly drawn: DrawnColumn;
  readonly settings: TableSettings;
  readonly onChange: ChangeSettings;
}

export function Heading({ drawn: { column, left }, settings: { sort, widths }, onChange }: Props) {
  const { name, path, title, width, description } = column;
  const isSorted = areEqual(sort?.path ?? [], path);
  const isDescending = isSorted && !!sort?.isDescending;
  const mostWidth = name === KEY_COLUMN.name ? MOST_KEY_WIDTH : MOST_WIDTH;
  const dragStart = useRef({ x: 0, width });
  const resize = (wanted: number) =>
    onChange({ widths: { ...widths, [name]: Math.round(Math.max(LEAST_WIDTH, Math.min(wanted, mostWidth))) } });
  return (
    <div
      role="columnheader"
      data-heading={title}
      aria-sort={isSorted ? (isDescending ? "descending" : "ascending") : "none"}
      style={{ left, width }}
    >
      <button
        type="button"
        title={description ?? title}
        onClick={() => onChange({ sort: { path, isDescending: isSorted && !isDescending } })}
      >
        {title}
      </button>
      <div
        role="separator"
        tabIndex={0}
        aria-label={`Width of ${title}`}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={LEAST_WIDTH}
        aria-valuemax={mostWidth}
        title="Drag to set the width, or double-click to reset it"
        onPointerDown={({ currentTarget, pointerId, clientX }) => {
          currentTarget.setPointerCapture(pointerId);
          dragStart.current = { x: clientX, width };
        }}
        onPointerMove={({ currentTarget, pointerId, clientX }) => {
          const { x, width: widthAtStart } = dragStart.current;
          if (currentTarget.hasPointerCapture(pointerId)) resize(widthAtStart + clientX - x);
        }}
        onDoubleClick={() => onChange({ widths: { ...widths, [name]: undefined } })}
        onKeyDown={(event) => {
          const step = WIDTH_STEPS[event.key];
          if (!step || event.altKey) return;
          event.preventDefault();
          resize(width + step);
        }}
      />
    </div>
  );
}
