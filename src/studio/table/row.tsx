// One row of the table: an asset's key, its cells, and a note if it has errors.
// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot place its cells freely.
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell.
import type { HTMLAttributes, ReactNode } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import { type Handle, handleAt } from "../../tree/handle.js";
import { customViewOf } from "../custom-views.js";
import { originKindOf } from "../grid/origin.js";
import { formatValue } from "../grid/text.js";
import { useSession } from "../session/hooks.js";
import { hrefOf } from "../session/route.js";
import type { Typing } from "./typing.js";
import type { DrawnColumn } from "./viewport.js";

const LONGEST_CELL = 200;

interface Props {
  readonly id: string;
  readonly index: number;
  readonly top: number;
  /** The row's asset. It is undefined until it has been read. */
  readonly asset: Handle | undefined;
  readonly columns: readonly DrawnColumn[];
  readonly typing: Typing;
  /** The open editor, which is drawn if its cell is in this row. */
  readonly editor: ReactNode;
  cellProps(column: number): HTMLAttributes<HTMLElement>;
}

export function Row({ id, index, top, asset, columns: [keys, ...fields], typing, editor, cellProps }: Props) {
  const { summary } = useSession();
  const { type, key } = splitAddress(id);
  const editedColumn = typing.open?.id === id ? typing.open.column.name : undefined;
  const error = summary?.diagnostics.find((each) => each.id === id && each.severity === "error");
  const customView = customViewOf(type);
  const hasNoValue = !!asset && asset.value === undefined;
  const isBroken = hasNoValue && !customView;
  const keyWidth = keys?.column.width;
  return (
    <div
      role="row"
      data-id={id}
      data-error={error || isBroken ? "" : undefined}
      aria-rowindex={index + 2}
      aria-busy={!asset}
      style={{ top }}
      className={editedColumn === undefined ? undefined : "editing"}
    >
      <div role="rowheader" style={{ width: keyWidth }} {...cellProps(0)}>
        {(error || isBroken) && (
          // biome-ignore lint/a11y/useAnchorContent: the link's word is drawn by the style, to keep it out of the key.
          <a className="problem" href={hrefOf("problems")} tabIndex={-1} title={error?.message} aria-label="Error" />
        )}
        <a href={hrefOf("asset", id)} tabIndex={-1} title={id} draggable={false}>
          {key}
        </a>
      </div>
      {fields.map(({ column, index: at, left }) => {
        const handle = asset && handleAt(asset, column.path);
        const unsaved = typing.closedAt({ id, column });
        const classes = [
          handle && originKindOf(handle),
          column.isNumber && "numeric",
          handle?.isReadOnly && "locked",
          unsaved?.error && "refused",
        ];
        return (
          <div
            key={column.name}
            role="gridcell"
            data-column={column.title}
            className={classes.filter(Boolean).join(" ")}
            title={unsaved?.error}
            style={{ left, width: column.width }}
            {...cellProps(at)}
          >
            {editedColumn === column.name
              ? editor
              : (unsaved?.text ?? formatValue(handle?.value)).slice(0, LONGEST_CELL)}
          </div>
        );
      })}
      {hasNoValue && editedColumn === undefined && (
        <div className={isBroken ? "row-note" : "row-note quiet"} style={{ left: keyWidth }}>
          {customView ? (
            `${customView.pluralName} are edited one at a time.`
          ) : (
            <>
              <a href={hrefOf("problems")}>See the problems</a> · {error?.message ?? "It or a parent has an error"}
            </>
          )}
        </div>
      )}
    </div>
  );
}
