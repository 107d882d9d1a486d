// The dialog that makes an asset. It shows the values that the asset would have, and writes only those that it must.
import { useEffect, useState } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { blankOf } from "../../tree/draft.js";
import { slotTypeOfAsset } from "../../tree/types.js";
import { Dialog } from "../dialog.js";
import { useDraft } from "../grid/draft.js";
import { DraftGrid } from "../grid/grid.js";
import { useSession } from "../session/hooks.js";
import { type AssetDialogProps, applyAndGo, KeyField, ParentPicker } from "./dialog-parts.js";

export function CreateDialog({ ids, onClose }: AssetDialogProps) {
  const session = useSession();
  const types = session.summary?.types.filter(({ hasSources }) => hasSources) ?? [];
  const selectedType = splitAddress(ids[0] ?? "").type;
  const [type, setType] = useState((types.find(({ name }) => name === selectedType) ?? types[0])?.name ?? "");
  const [key, setKey] = useState("");
  const [parentText, setParentText] = useState("");
  const parent = parentText.trim();
  const model = session.sources?.index.model;
  const slotType = model && slotTypeOfAsset(model, type);
  // An object starts empty, so that its required fields do not count as set and a parent can still supply them.
  const draft = useDraft(model, slotType, type, () => {
    const blank = model && slotType && blankOf(model, slotType);
    return isMembers(blank) ? {} : blank;
  });

  // A read that fails counts as no parent. The command is then refused too, and says why.
  const readParent = async () => {
    const id = parent && (await session.ask("resolve", { types: [type], key: parent, isParent: true }).catch(() => ""));
    return id ? (await session.providers.sources.read([id]).catch(() => []))[0]?.value : undefined;
  };
  useEffect(() => {
    let isCurrent = true;
    void readParent().then((value) => isCurrent && draft?.provider.inherit(value));
    return () => {
      isCurrent = false;
    };
  }, [draft, parent, session.generation]);

  const submit = async () => {
    // The parent is read again, since it may have been typed a moment ago.
    draft?.provider.inherit(await readParent());
    const id = `${type}:${key.trim()}`;
    const value = draft?.provider.written() ?? {};
    return applyAndGo(session, [{ op: "create", id, value, parents: parent ? [parent] : [], hasWholeLists: true }], id);
  };
  return (
    <Dialog title="New asset" action="Create" onSubmit={submit} onClose={onClose}>
      <KeyField value={key} onChange={setKey} />
      <label className="labelled">
        Type
        <select
          value={type}
          onChange={({ target }) => {
            setType(target.value);
            setParentText("");
          }}
        >
          {types.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <ParentPicker type={type} label="Extends" value={parentText} onChange={setParentText} />
      <DraftGrid draft={draft} hidden={types.find(({ name }) => name === type)?.keyField} />
    </Dialog>
  );
}
