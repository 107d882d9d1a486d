// The row of a list, a map or an object: what it holds, in short, and adding to it.
import { use, useState } from "react";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import { blankOf } from "../../tree/draft.js";
import { type Handle, handleAt } from "../../tree/handle.js";
import { innerPlaces, isTuple } from "../../tree/types.js";
import { Dialog } from "../dialog.js";
import { IconButton } from "../icons.js";
import { Picker } from "../picker.js";
import { useAnswer } from "../session/hooks.js";
import { GridContext, type GridField } from "./context.js";
import { DraftGrid, useDraft } from "./draft.js";
import { ScriptPlaces } from "./script-places.js";
import { textOf } from "./text.js";
import { ValueDialog, type ValueDialogProps } from "./value-dialog.js";
import type { Look } from "./widgets.js";

const LONGEST_SUMMARY = 120;

export function Summary({
  field,
  look,
  isOpen,
  onAdded,
}: {
  field: GridField;
  look: Look;
  isOpen: boolean;
  onAdded(): void;
}) {
  const [isAdding, setAdding] = useState(false);
  const { handle, label, isLocked } = field;
  const { value, isMixed, model, place } = handle;
  const isList = look.type.kind === "list";
  const isAbsent = (value === undefined || value === null) && !isMixed;
  const items = isList && !isAbsent && !isMixed ? Array.from(value as unknown[]) : [];
  const takesItems = isList && !isTuple(model, place) && !isMixed;
  const takesMembers = !isList && (look.type.kind === "map" || look.attributes["x-variables-of"] !== undefined);
  const common = { field, onClose: () => setAdding(false), onDone: onAdded, action: "Add" };
  const startsLonger = isAbsent && Number(look.attributes.minItems) > 1;
  const item = takesItems && !startsLonger ? innerPlaces(model, place, [...items, null]).at(-1)?.[1] : undefined;
  return (
    <>
      <span className="summary">
        {isAbsent ? (value === null ? "null" : "not set") : isMixed ? "" : summaryOf(value, isOpen)}
      </span>
      {!isLocked && (takesItems || takesMembers || (isAbsent && look.type.kind !== "union")) && (
        <IconButton icon="plus" label={`Add to ${label}`} onClick={() => setAdding(true)} />
      )}
      {isAdding &&
        (takesMembers ? (
          <MemberDialog {...common} look={look} />
        ) : item ? (
          <ValueDialog
            {...common}
            title={`Add to ${label}`}
            place={item}
            editOf={(made) =>
              isAbsent ? { op: "set", value: [made] } : { op: "insert", index: items.length, value: made }
            }
          />
        ) : (
          <ValueDialog
            {...common}
            title={`Add ${label}`}
            place={place}
            first={startsLonger && takesItems ? blankItems(handle, Number(look.attributes.minItems)) : undefined}
            editOf={(made) => ({ op: "set", value: made })}
          />
        ))}
    </>
  );
}

function blankItems({ model, place }: Handle, count: number): unknown[] {
  return innerPlaces(model, place, Array(count).fill(null)).map(([, item]) => blankOf(model, item));
}

function summaryOf(value: unknown, isOpen: boolean): string {
  const parts = Object.values(Object(value));
  const counted = isMembers(value) ? "" : `${parts.length.toLocaleString("en")} item${parts.length === 1 ? "" : "s"}`;
  const plain = parts.slice(0, 12).filter((part) => typeof part !== "object");
  return isOpen || (plain.length === 0 && counted)
    ? counted
    : (plain.length > 0 ? plain.map(textOf) : Object.keys(Object(value))).join(", ").slice(0, LONGEST_SUMMARY);
}

function MemberDialog({
  field,
  look,
  onClose,
  onDone,
}: Pick<ValueDialogProps, "field" | "onClose" | "onDone"> & { look: Look }) {
  const grid = use(GridContext);
  const { handle, path, label } = field;
  const [name, setName] = useState("");
  const sibling = look.attributes["x-variables-of"];
  const script =
    typeof sibling === "string" ? handleAt(grid.handle, [...path.slice(0, -1), sibling])?.value : undefined;
  const variables = useAnswer("variables", typeof script === "string" ? script : undefined).value ?? [];
  const variable = variables.find((each) => each.name === name);
  const declared = innerPlaces(handle.model, handle.place, { ...Object(handle.value), [name]: null }).find(
    ([step]) => step === name,
  )?.[1];
  const places = new ScriptPlaces(handle.model);
  const place = variable ? places.of(variable.type) : (declared ?? { type: "value" });
  const draft = useDraft(places.model, place, JSON.stringify([variable?.type, place]), () =>
    place.type === "value" ? undefined : blankOf(places.model, place),
  );
  const isTaken = (each: string) => childOf(handle.value, each) !== undefined;
  const useNames = (search?: string) =>
    search === undefined
      ? []
      : variables
          .map((each) => each.name)
          .filter((each) => !isTaken(each) && each.toLowerCase().includes(search.toLowerCase()));
  const submit = async () => {
    const value = draft?.handle.value;
    if (isTaken(name)) return { ok: false, reason: `${label} has "${name}" already` } as const;
    if (value === undefined) return { ok: false, reason: "give it a value" } as const;
    const outcome = await grid.apply(memberCommands(handle, name, value));
    if (outcome.ok) onDone?.(undefined);
    return outcome;
  };
  return (
    <Dialog title={`Add to ${label}`} action="Add" onSubmit={submit} onClose={onClose}>
      <div className="labelled">
        Name
        <Picker
          aria-label="Name"
          required
          value={name}
          useChoices={useNames}
          onPick={setName}
          onChange={({ target }) => setName(target.value)}
        />
      </div>
      <DraftGrid draft={draft} />
    </Dialog>
  );
}

function memberCommands(handle: Handle, name: string, value: unknown) {
  return handle
    .commands({ op: "set", value })
    .map((command) => ("path" in command ? { ...command, path: [...command.path, name] } : command));
}
