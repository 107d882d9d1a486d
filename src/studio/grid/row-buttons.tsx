// The buttons at the end of a row, which move or remove an item, and revert or unset a field.
import { type MouseEvent, use } from "react";
import { type Path, toPointer } from "../../runtime/format/data/paths.js";
import type { Edit } from "../../tree/commands.js";
import type { Handle } from "../../tree/handle.js";
import { isTuple } from "../../tree/types.js";
import { IconButton } from "../icons.js";
import { GridContext, type GridField } from "./context.js";
import { originKindOf } from "./origin.js";

export const FIRST_CONTROL = ".control :is(input, select, textarea), button";

export function RowButtons({
  field: { handle, path, label, sendOnce },
  owner,
}: {
  field: GridField;
  owner: Handle | undefined;
}) {
  const { isFromSources, hasMethods: isOfGame } = use(GridContext);
  const index = path.at(-1);
  if (typeof index === "number") {
    if (!owner || owner.isMixed || isTuple(owner.model, owner.slotType)) return null;
    // Rows are keyed by index, so they stay while their values move, and the focus has to be moved after the item.
    const change = async ({ currentTarget }: MouseEvent, edit: Edit, focused: number) => {
      const grid = currentTarget.closest(".grid");
      const nth = [...(currentTarget.parentElement?.children ?? [])].indexOf(currentTarget) + 1;
      const rowAt = (at: Path) => grid?.querySelector(`[data-pointer="${CSS.escape(toPointer(at))}"]`);
      if (!(await sendOnce(() => owner.commands(edit)))) return;
      const listPath = path.slice(0, -1);
      const sameButton = rowAt([...listPath, focused])?.querySelector<HTMLElement>(
        `.tools > :nth-child(${nth}):enabled`,
      );
      (
        sameButton ?? (rowAt([...listPath, focused]) ?? rowAt(listPath))?.querySelector<HTMLElement>(FIRST_CONTROL)
      )?.focus();
    };
    const move = (event: MouseEvent, to: number) => change(event, { op: "move", index, to }, to);
    return (
      <>
        <IconButton
          icon="up"
          label={`Move ${label} up`}
          disabled={index === 0}
          onClick={(event) => move(event, index - 1)}
        />
        <IconButton
          icon="down"
          label={`Move ${label} down`}
          disabled={index === owner.children.length - 1}
          onClick={(event) => move(event, index + 1)}
        />
        <IconButton
          icon="close"
          label={`Remove ${label}`}
          onClick={(event) => change(event, { op: "remove", index }, Math.min(index, owner.children.length - 2))}
        />
      </>
    );
  }
  const send = (edit: Edit) => sendOnce(() => handle.commands(edit));
  const kind = originKindOf(handle);
  const canUnset = kind !== "absent" && kind !== "default" && (!isOfGame || owner?.type.kind === "map");
  return (
    <>
      {handle.slotType.nullSlot !== undefined && handle.value !== null && (
        <IconButton icon="empty" label={`Set ${label} to null`} onClick={() => send({ op: "set", value: null })} />
      )}
      {/* The key keeps a press on Unset from ending as a click on Revert. */}
      {isFromSources && (kind === "overridden" || kind === "mixed") ? (
        <IconButton key="revert" icon="revert" label={`Revert ${label}`} onClick={() => send({ op: "revert" })} />
      ) : (
        canUnset && <IconButton icon="close" label={`Unset ${label}`} onClick={() => send({ op: "unset" })} />
      )}
    </>
  );
}
