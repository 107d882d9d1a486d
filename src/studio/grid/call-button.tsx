// The button that calls a method of a running game's object. If the method has parameters, a dialog asks for them.
import { use, useState } from "react";
import { useSession } from "../session/hooks.js";
import { GridContext, type GridField } from "./context.js";
import { formatJson } from "./text.js";
import { ValueDialog } from "./value-dialog.js";

export function CallButton({ field }: { field: GridField }) {
  const session = useSession();
  const { apply } = use(GridContext);
  const [isDialogOpen, setDialogOpen] = useState(false);
  const { handle, label } = field;
  const onDone = (result: unknown) =>
    session.showToast(result === undefined ? `Called ${label}` : `${label} gave ${formatJson(result)}`);
  const callNow = async () => {
    const outcome = await apply(handle.commands({ op: "call", value: {} }));
    field.setError(outcome.ok ? undefined : outcome.reason);
    if (outcome.ok) onDone(outcome.result);
  };
  const hasArguments = handle.children.length > 0;
  return (
    <>
      <button type="button" aria-label={`Call ${label}`} onClick={hasArguments ? () => setDialogOpen(true) : callNow}>
        {hasArguments ? "Call…" : "Call"}
      </button>
      {isDialogOpen && (
        <ValueDialog
          field={field}
          title={`Call ${label}`}
          action="Call"
          slotType={{ ...handle.slotType, attributes: {} }}
          editOf={(value) => ({ op: "call", value })}
          onDone={onDone}
          onClose={() => setDialogOpen(false)}
        />
      )}
    </>
  );
}
