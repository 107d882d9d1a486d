// The menu that changes which variant of a union a value is. Choosing a variant opens a dialog for the new value.
import { useState } from "react";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import type { UnionMember } from "../../runtime/format/model.js";
import { blankOf } from "../../tree/draft.js";
import { childSlotTypes, variantFor, variantsOf } from "../../tree/types.js";
import type { GridField } from "./context.js";
import { ValueDialog } from "./value-dialog.js";

const KIND_NAMES = {
  array: "list",
  string: "text",
  boolean: "yes or no",
  number: "number",
  object: "object",
  null: "null",
};

export function VariantMenu({ field }: { field: GridField }) {
  const [chosen, setChosen] = useState<{ member: UnionMember; tag: unknown; name: string }>();
  const { handle, label, isReadOnly } = field;
  const { model, slotType, value, type } = handle;
  if (type.kind !== "union") return null;
  const options = variantsOf(model, slotType).flatMap((member) =>
    (member.tags ?? [undefined]).map((tag) => ({
      member,
      tag,
      name: tag === undefined ? KIND_NAMES[member.json] : String(tag),
    })),
  );
  const current = variantFor(model, slotType, value);
  const at = options.findIndex(
    ({ member, tag }) => member === current && (tag === undefined || tag === childOf(value, type.tag ?? "")),
  );
  // The new value keeps the fields that the old and the new variant share.
  const initialValueOf = (member: UnionMember, tag: unknown) => {
    const blank = blankOf(model, member);
    if (!isMembers(blank) || tag === undefined) return blank;
    const names = childSlotTypes(model, member, blank).map(([name]) => name);
    const kept = Object.entries(isMembers(value) ? value : {}).filter(([name]) => names.includes(name));
    return { ...blank, ...Object.fromEntries(kept), [type.tag as string]: tag };
  };
  return (
    <>
      <select
        className="variant"
        aria-label={`Kind of ${label}`}
        disabled={isReadOnly}
        value={at}
        onChange={({ target }) => setChosen(options[Number(target.value)])}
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
      {chosen && (
        <ValueDialog
          field={field}
          title={`Make ${label} ${chosen.name}`}
          action="Change"
          slotType={chosen.member}
          initialValue={initialValueOf(chosen.member, chosen.tag)}
          editOf={(made) => ({ op: "set", value: made })}
          onClose={() => setChosen(undefined)}
        />
      )}
    </>
  );
}
