// Opens a project's widget beside a cell of the table. A cell has room for one line, so the widget gets a row of the
// property grid, which floats until Escape or a click outside.
import { type RefObject, useLayoutEffect, useRef } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import { handleAt } from "../../tree/handle.js";
import type { Tree } from "../../tree/tree.js";
import { AssetFields } from "../grid/grid.js";
import { Row } from "../grid/row.js";
import { readOnlyReasonAt, widgetSpecOf } from "../grid/widgets.js";
import { moduleFor } from "../modules/load.js";
import { useHandles } from "../session/hooks.js";
import type { Session } from "../session/session.js";
import type { FieldCell } from "./selection.js";

const WIDTH = 420;

interface Props {
  readonly tree: Tree;
  readonly cell: FieldCell;
  readonly sheet: RefObject<HTMLElement | null>;
  onClose(): void;
}

export function hasProjectWidget({ modules }: Session, tree: Tree, { id, column }: FieldCell): boolean {
  const asset = tree.handleOf(id);
  const handle = asset?.value === undefined ? undefined : handleAt(asset, column.path);
  return !!handle && !!moduleFor(modules, "widget", widgetSpecOf(handle).attributes);
}

export function WidgetPopover({ tree, cell: { id, column }, sheet, onClose }: Props) {
  const popover = useRef<HTMLDivElement>(null);
  const [asset] = useHandles(tree, [id]);
  const handle = asset?.value === undefined ? undefined : handleAt(asset, column.path);
  useLayoutEffect(() => {
    const element = popover.current as HTMLElement;
    const cell = sheet.current?.querySelector("[data-cursor]")?.getBoundingClientRect() ?? new DOMRect();
    // The popover grows towards the middle of the window, since its height is known only once the widget has loaded.
    const isAbove = cell.top > innerHeight / 2;
    Object.assign(element.style, {
      width: `${WIDTH}px`,
      maxHeight: `${(isAbove ? cell.top : innerHeight - cell.bottom) - 8}px`,
      left: `${Math.max(0, Math.min(cell.left, innerWidth - WIDTH - 8))}px`,
      ...(isAbove ? { bottom: `${innerHeight - cell.top}px` } : { top: `${cell.bottom}px` }),
    });
    element.showPopover();
    element.focus();
  }, []);
  return (
    <div
      ref={popover}
      popover="auto"
      role="dialog"
      tabIndex={-1}
      className="widget-popover grid"
      aria-label={`${column.title} of ${id}`}
      onToggle={({ target, currentTarget, newState }) => {
        if (target !== currentTarget || newState !== "closed") return;
        if (document.activeElement === document.body || currentTarget.contains(document.activeElement))
          sheet.current?.focus();
        onClose();
      }}
    >
      <h2>{splitAddress(id).key}</h2>
      {asset && handle ? (
        <AssetFields asset={asset}>
          <Row handle={handle} path={column.path} depth={0} readOnlyReason={readOnlyReasonAt(asset, column.path)} />
        </AssetFields>
      ) : (
        <p className="quiet">This cannot be shown now, since the asset is gone or has an error.</p>
      )}
    </div>
  );
}
