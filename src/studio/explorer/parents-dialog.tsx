// The dialog that changes which assets or templates an asset extends.
import { useState } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import { Dialog } from "../dialog.js";
import { useSession } from "../session/hooks.js";
import { ParentPicker } from "./dialog-parts.js";

interface Props {
  readonly id: string;
  readonly parents: readonly string[];
  onClose(): void;
}

export function ParentsDialog({ id, parents, onClose }: Props) {
  const session = useSession();
  const { type, key = "" } = splitAddress(id);
  // The command carries the parents that the dialog opened with, so that it cannot overwrite a save made meanwhile.
  const [expected] = useState(parents);
  const [texts, setTexts] = useState(parents);
  // There is always an empty field at the end, for one more parent.
  const fields = texts.at(-1) === "" ? texts : [...texts, ""];
  const chosen = texts.map((text) => (expected.includes(text) ? text : text.trim())).filter(Boolean);
  const submit = () => session.apply("sources", [{ op: "setParents", id, parents: chosen, expected }]);
  return (
    <Dialog title={`Parents of ${id}`} action="Change" onSubmit={submit} onClose={onClose}>
      {fields.map((text, i) => (
        <ParentPicker
          key={i}
          type={type}
          label={`Parent ${i + 1}`}
          value={text}
          except={[key, ...fields.toSpliced(i, 1)]}
          onChange={(typed) => setTexts(fields.with(i, typed))}
        />
      ))}
      <p className="quiet">
        A later parent wins over an earlier one, and the asset's own values win over all. Empty a field to drop that
        parent.
      </p>
    </Dialog>
  );
}
