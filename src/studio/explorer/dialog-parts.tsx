// The fields and the last step that the dialogs for whole assets share.
import type { Command } from "../../tree/commands.js";
import { Picker } from "../picker.js";
import { useQuery } from "../session/hooks.js";
import { hrefOf, navigate } from "../session/route.js";
import type { Session } from "../session/session.js";

export interface AssetDialogProps {
  readonly ids: readonly string[];
  onClose(): void;
}

export async function applyAndGo(session: Session, commands: readonly Command[], id: string) {
  const outcome = await session.apply("sources", commands);
  if (outcome.ok) navigate(hrefOf("asset", id));
  return outcome;
}

export function KeyField({ value, onChange }: { value: string; onChange(key: string): void }) {
  return (
    <label className="labelled">
      Key
      <input required spellCheck={false} value={value} onChange={({ target }) => onChange(target.value)} />
    </label>
  );
}

interface ParentPickerProps {
  readonly type: string;
  readonly label: string;
  readonly value: string;
  /** The keys that are not offered. */
  readonly except?: readonly string[];
  onChange(key: string): void;
}

/** A field for the key of an asset or a template to extend. */
export function ParentPicker({ type, label, value, except = [], onChange }: ParentPickerProps) {
  const useKeys = (search?: string) => {
    const { value: keys } = useQuery(
      "keys",
      search === undefined ? search : { types: [type], search, templates: true },
    );
    return search === undefined ? [] : keys?.filter((key) => !except.includes(key));
  };
  return (
    <div className="labelled">
      {label}
      <Picker
        aria-label={label}
        placeholder="nothing"
        value={value}
        useChoices={useKeys}
        onPick={onChange}
        onChange={({ target }) => onChange(target.value)}
      />
    </div>
  );
}
