// The control in the row of a list, a map or an object: a short summary of its contents, and the button that adds to
// it.
import { use, useState } from "react";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import { blankOf } from "../../tree/draft.js";
import { type Handle, handleAt } from "../../tree/handle.js";
import { childSlotTypes, isTuple } from "../../tree/types.js";
import { IconButton } from "../icons.js";
import { Picker } from "../picker.js";
import { useQuery } from "../session/hooks.js";
import { GridContext, type GridField } from "./context.js";
import { useDraft } from "./draft.js";
import { FieldDialog, type FieldDialogProps } from "./field-dialog.js";
import { ScriptTypeModel } from "./script-types.js";
import { formatValue } from "./text.js";
import { ValueDialog } from "./value-dialog.js";
import type { WidgetSpec } from "./widgets.js";

const LONGEST_SUMMARY = 120;

export function ContainerControl({
  field,
  spec,
  isOpen,
  onAdded,
}: {
  field: GridField;
  spec: WidgetSpec;
  isOpen: boolean;
  onAdded(): void;
}) {
  // What the dialog makes is settled when it opens, since the value may appear or go while it is open.
  const [adding, setAdding] = useState<{ needsSeveralItems: boolean }>();
  const { handle, label, isReadOnly } = field;
  const { value, isMixed, model, slotType } = handle;
  const isList = spec.type.kind === "list";
  const isAbsent = (value === undefined || value === null) && !isMixed;
  const items = isList && !isAbsent && !isMixed ? Array.from(value as unknown[]) : [];
  const takesItems = isList && !isTuple(model, slotType) && !isMixed;
  const takesMembers = !isList && (spec.type.kind === "map" || spec.attributes["x-variables-of"] !== undefined);
  const common = { field, onClose: () => setAdding(undefined), onDone: onAdded, action: "Add" };
  // A list that needs several items is made whole, since its schema would refuse the first item alone.
  const needsSeveralItems = adding?.needsSeveralItems ?? (isAbsent && Number(spec.attributes.minItems) > 1);
  const itemType =
    takesItems && !needsSeveralItems ? childSlotTypes(model, slotType, [...items, null]).at(-1)?.[1] : undefined;
  return (
    <>
      <span className="summary">
        {isAbsent ? (value === null ? "null" : "not set") : isMixed ? "" : summaryOf(value, isOpen)}
      </span>
      {!isReadOnly && (takesItems || takesMembers || (isAbsent && spec.type.kind !== "union")) && (
        <IconButton icon="plus" label={`Add to ${label}`} onClick={() => setAdding({ needsSeveralItems })} />
      )}
      {adding &&
        (takesMembers ? (
          <MemberDialog {...common} spec={spec} />
        ) : itemType ? (
          <ValueDialog
            {...common}
            title={`Add to ${label}`}
            slotType={itemType}
            editOf={(made) =>
              isAbsent ? { op: "set", value: [made] } : { op: "insert", index: items.length, value: made }
            }
          />
        ) : (
          <ValueDialog
            {...common}
            title={`Add ${label}`}
            slotType={slotType}
            initialValue={
              needsSeveralItems && takesItems ? blankItems(handle, Number(spec.attributes.minItems)) : undefined
            }
            editOf={(made) => ({ op: "set", value: made })}
          />
        ))}
    </>
  );
}

function blankItems({ model, slotType }: Handle, count: number): unknown[] {
  return childSlotTypes(model, slotType, Array(count).fill(null)).map(([, itemType]) => blankOf(model, itemType));
}

function summaryOf(value: unknown, isOpen: boolean): string {
  const parts = Object.values(Object(value));
  const counted = isMembers(value) ? "" : `${parts.length.toLocaleString("en")} item${parts.length === 1 ? "" : "s"}`;
  const plain = parts.slice(0, 12).filter((part) => typeof part !== "object");
  return isOpen || (plain.length === 0 && counted)
    ? counted
    : (plain.length > 0 ? plain.map(formatValue) : Object.keys(Object(value))).join(", ").slice(0, LONGEST_SUMMARY);
}

/** Asks for a new member's name and value. With `x-variables-of`, the script's variables supply names and types. */
function MemberDialog({ spec, ...rest }: Omit<FieldDialogProps, "title"> & { spec: WidgetSpec }) {
  const grid = use(GridContext);
  const { handle, path, label } = rest.field;
  const [name, setName] = useState("");
  const sibling = spec.attributes["x-variables-of"];
  const script =
    typeof sibling === "string" ? handleAt(grid.handle, [...path.slice(0, -1), sibling])?.value : undefined;
  const variables = useQuery("variables", typeof script === "string" ? script : undefined).value ?? [];
  const variable = variables.find((each) => each.name === name);
  const declared = childSlotTypes(handle.model, handle.slotType, { ...Object(handle.value), [name]: null }).find(
    ([step]) => step === name,
  )?.[1];
  const scriptTypes = new ScriptTypeModel(handle.model);
  const slotType = variable ? scriptTypes.describe(variable.type) : (declared ?? { type: "value" });
  const draft = useDraft(scriptTypes.model, slotType, JSON.stringify([variable?.type, slotType]), () =>
    slotType.type === "value" ? undefined : blankOf(scriptTypes.model, slotType),
  );
  const isTaken = (each: string) => childOf(handle.value, each) !== undefined;
  const useNames = (search?: string) =>
    search === undefined
      ? []
      : variables
          .map((each) => each.name)
          .filter((each) => !isTaken(each) && each.toLowerCase().includes(search.toLowerCase()));
  const commandsOf = (value: unknown) => {
    if (isTaken(name)) return `${label} has "${name}" already`;
    return value === undefined ? "give it a value" : memberCommands(handle, name, value);
  };
  return (
    <FieldDialog {...rest} title={`Add to ${label}`} draft={draft} commandsOf={commandsOf}>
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
    </FieldDialog>
  );
}

function memberCommands(handle: Handle, name: string, value: unknown) {
  return handle
    .commands({ op: "set", value })
    .map((command) => ("path" in command ? { ...command, path: [...command.path, name] } : command));
}
