// Tells the user that a value has changed under their edit, and holds the buttons with which they answer.
import { type ReactNode, use } from "react";
import type { Handle } from "../../tree/handle.js";
import type { ConflictKind } from "./conflict.js";
import { GridContext } from "./context.js";
import { formatValue } from "./text.js";

const LONGEST_VALUE = 200;

interface Props {
  readonly change: ConflictKind;
  readonly handle: Handle;
  readonly children: ReactNode;
}

export function ConflictNotice({ change, handle, children }: Props) {
  const { isFromSources } = use(GridContext);
  const text = formatValue(handle.value) || "nothing";
  return (
    <p className="conflict" role="alert">
      <span>
        Meanwhile,{" "}
        {change === "order" ? (
          <>
            the {isFromSources ? "file" : "game"} changed this list, so <b>this may be another item</b>
          </>
        ) : handle.isMixed ? (
          "a file changed one of these values"
        ) : (
          <>
            the file changed this to <b>{text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text}</b>
          </>
        )}
        .
      </span>
      {children}
    </p>
  );
}
