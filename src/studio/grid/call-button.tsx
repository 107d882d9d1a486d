// The button that calls a running game's method.
import { use, useState } from "react";
import { useSession } from "../session/hooks.js";
import { GridContext, type GridField } from "./context.js";
import { jsonOf } from "./text.js";
import { ValueDialog } from "./value-dialog.js";

export function CallButton({ field }: { field: GridField }) {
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
