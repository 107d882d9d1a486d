// The controls of what holds other values: lists, maps, objects, unions and methods.
import { use, useState } from "react";
import type { UnionMember } from "../../runtime/model.js";
import { itemOf, widthOf } from "../../runtime/script/types.js";
import { childOf, isMembers } from "../../runtime/values.js";
import type { Edit } from "../../tree/commands.js";
import { blankOf } from "../../tree/draft.js";
import { type Handle, handleAt } from "../../tree/handle.js";
import { type Described, innerPlaces, isTuple, variantFor, variantsOf } from "../../tree/types.js";
import { Dialog } from "../dialog.js";
import { IconButton } from "../icons.js";
import { Picker } from "../picker.js";
import { useAnswer, useSession } from "../session/hooks.js";
import { type Field, GridContext } from "./context.js";
import { DraftGrid, useDraft } from "./draft.js";
import { jsonOf, textOf } from "./text.js";
import type { Look } from "./widgets.js";

const KIND_NAMES = {
  array: "list",
  string: "text",
  boolean: "yes or no",
  number: "number",
  object: "object",
  null: "null",
};
const LONGEST_SUMMARY = 120;

interface ValueDialogProps {
  readonly field: Field;
  readonly title: string;
  readonly action: string;
  readonly place: Described;
  readonly first?: unknown;
  editOf(value: unknown): Edit;
  onClose(): void;
  onDone?(result: unknown): void;
}

/** A new value may need several fields before its schema takes it, so it is made apart, and sent whole. */
function ValueDialog({ field: { handle }, place, first, editOf, onDone, ...rest }: ValueDialogProps) {
  const { apply } = use(GridContext);
  const draft = useDraft(handle.model, place, "", () => first ?? blankOf(handle.model, place));
  const submit = async () => {
    const outcome = await apply(handle.commands(editOf(draft?.handle.value)));
    if (outcome.ok) onDone?.(outcome.result);
    return outcome;
  };
  return (
    <Dialog {...rest} onSubmit={submit}>
      <DraftGrid draft={draft} />
    </Dialog>
  );
}

export function Summary({
  field,
  look,
  isOpen,
  onAdded,
}: {
  field: Field;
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
  const place = (variable && placeOfVariable(variable.type)) ?? declared ?? { type: "value" };
  const draft = useDraft(handle.model, place, JSON.stringify(place), () =>
    place.type === "value" ? undefined : blankOf(handle.model, place),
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

export function placeOfVariable(type: string): Described | undefined {
  const item = itemOf(type);
  if (widthOf(type) > 1)
    return {
      type: "number",
      list: "plain",
      attributes: { default: [0, 0, 0].slice(0, widthOf(type)), "x-ui": { widget: "vector" } },
    };
  if (item) {
    const inner = placeOfVariable(item);
    return inner && !inner.list ? { type: inner.type, list: "plain", itemAttributes: inner.attributes } : undefined;
  }
  if (type.startsWith("@")) return { type: "string", attributes: { "x-ref": decodeURIComponent(type.slice(1)) } };
  return { type: type === "Number" ? "number" : type === "Bool" ? "boolean" : "string" };
}

export function VariantMenu({ field }: { field: Field }) {
  const [wanted, setWanted] = useState<{ member: UnionMember; tag: unknown; name: string }>();
  const { handle, label, isLocked } = field;
  const { model, place, value, type } = handle;
  if (type.kind !== "union") return null;
  const options = variantsOf(model, place).flatMap((member) =>
    (member.tags ?? [undefined]).map((tag) => ({
      member,
      tag,
      name: tag === undefined ? KIND_NAMES[member.json] : String(tag),
    })),
  );
  const current = variantFor(model, place, value);
  const at = options.findIndex(
    ({ member, tag }) => member === current && (tag === undefined || tag === childOf(value, type.tag ?? "")),
  );
  const firstOf = (member: UnionMember, tag: unknown) => {
    const blank = blankOf(model, member);
    if (!isMembers(blank) || tag === undefined) return blank;
    const names = innerPlaces(model, member, blank).map(([name]) => name);
    const kept = Object.entries(isMembers(value) ? value : {}).filter(([name]) => names.includes(name));
    return { ...blank, ...Object.fromEntries(kept), [type.tag as string]: tag };
  };
  return (
    <>
      <select
        className="variant"
        aria-label={`Kind of ${label}`}
        disabled={isLocked}
        value={at}
        onChange={({ target }) => setWanted(options[Number(target.value)])}
      >
        {at < 0 && (
          <option value={-1} disabled>
            {handle.isMixed ? "mixed" : "choose"}
          </option>
        )}
        {options.map(({ name }, i) => (
          <option key={name} value={i}>
            {name}
          </option>
        ))}
      </select>
      {wanted && (
        <ValueDialog
          field={field}
          title={`Make ${label} ${wanted.name}`}
          action="Change"
          place={wanted.member}
          first={firstOf(wanted.member, wanted.tag)}
          editOf={(made) => ({ op: "set", value: made })}
          onClose={() => setWanted(undefined)}
        />
      )}
    </>
  );
}

export function CallButton({ field }: { field: Field }) {
  const session = useSession();
  const { apply } = use(GridContext);
  const [isAsking, setAsking] = useState(false);
  const { handle, label } = field;
  const onDone = (result: unknown) =>
    session.tell(result === undefined ? `Called ${label}` : `${label} gave ${jsonOf(result)}`);
  const callNow = async () => {
    const outcome = await apply(handle.commands({ op: "call", value: {} }));
    field.setFault(outcome.ok ? undefined : outcome.reason);
    if (outcome.ok) onDone(outcome.result);
  };
  const hasArguments = handle.children.length > 0;
  return (
    <>
      <button type="button" aria-label={`Call ${label}`} onClick={hasArguments ? () => setAsking(true) : callNow}>
        {hasArguments ? "Call…" : "Call"}
      </button>
      {isAsking && (
        <ValueDialog
          field={field}
          title={`Call ${label}`}
          action="Call"
          place={{ ...handle.place, attributes: {} }}
          editOf={(value) => ({ op: "call", value })}
          onDone={onDone}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
