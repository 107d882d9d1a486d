// The dialogs that create, duplicate, rename and delete assets.
import { useState } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { Command } from "../../tree/commands.js";
import { blankOf } from "../../tree/draft.js";
import { slotTypeOfAsset } from "../../tree/types.js";
import { Dialog } from "../dialog.js";
import { useDraft } from "../grid/draft.js";
import { DraftGrid } from "../grid/grid.js";
import { Picker } from "../picker.js";
import { useQuery, useSession } from "../session/hooks.js";
import { hrefOf, navigate } from "../session/route.js";
import type { Session } from "../session/session.js";

export type AssetAction = "create" | "duplicate" | "rename" | "delete";

interface Props {
  readonly ids: readonly string[];
  onClose(): void;
}

export function ActionDialog({ action, ...props }: Props & { action: AssetAction }) {
  if (action === "create") return <CreateDialog {...props} />;
  return action === "delete" ? <DeleteDialog {...props} /> : <NewKeyDialog op={action} {...props} />;
}

async function applyAndGo(session: Session, commands: readonly Command[], id: string) {
  const outcome = await session.apply("sources", commands);
  if (outcome.ok) navigate(hrefOf("asset", id));
  return outcome;
}

function KeyField({ value, onChange }: { value: string; onChange(key: string): void }) {
  return (
    <label className="labelled">
      Key
      <input required spellCheck={false} value={value} onChange={({ target }) => onChange(target.value)} />
    </label>
  );
}

function CreateDialog({ ids, onClose }: Props) {
  const session = useSession();
  const types = session.summary?.types.filter(({ hasSources }) => hasSources) ?? [];
  const selectedType = splitAddress(ids[0] ?? "").type;
  const [type, setType] = useState((types.find(({ name }) => name === selectedType) ?? types[0])?.name ?? "");
  const [key, setKey] = useState("");
  const [parent, setParent] = useState("");
  const model = session.sources?.index.model;
  const slotType = model && slotTypeOfAsset(model, type);
  const draft = useDraft(model, slotType, `${type} ${!!parent}`, () =>
    parent || !model || !slotType ? {} : blankOf(model, slotType),
  );
  const useParents = (search?: string) =>
    useQuery("keys", search === undefined ? search : { types: [type], search, templates: true }).value;
  const id = `${type}:${key.trim()}`;
  const submit = () =>
    applyAndGo(session, [{ op: "create", id, value: draft?.handle.value ?? {}, parents: parent ? [parent] : [] }], id);
  return (
    <Dialog title="New asset" action="Create" onSubmit={submit} onClose={onClose}>
      <KeyField value={key} onChange={setKey} />
      <label className="labelled">
        Type
        <select value={type} onChange={({ target }) => setType(target.value)}>
          {types.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <div className="labelled">
        Extends
        <Picker
          aria-label="Extends"
          placeholder="nothing"
          value={parent}
          useChoices={useParents}
          onPick={setParent}
          onChange={({ target }) => setParent(target.value)}
        />
      </div>
      <DraftGrid draft={draft} hidden={types.find(({ name }) => name === type)?.keyField} />
    </Dialog>
  );
}

function NewKeyDialog({ op, ids: [id = ""], onClose }: Props & { op: "rename" | "duplicate" }) {
  const session = useSession();
  const { type, key: old = "" } = splitAddress(id);
  const [key, setKey] = useState(op === "rename" ? old : `${old}_copy`);
  const [leavesRedirect, setRedirect] = useState(false);
  const verb = op === "rename" ? "Rename" : "Duplicate";
  const submit = () => applyAndGo(session, [{ op, id, key: key.trim(), leavesRedirect }], `${type}:${key.trim()}`);
  return (
    <Dialog title={`${verb} ${id}`} action={verb} onSubmit={submit} onClose={onClose}>
      <KeyField value={key} onChange={setKey} />
      {op === "rename" && (
        <>
          <p className="quiet">All that uses it is changed too.</p>
          <label>
            <input type="checkbox" checked={leavesRedirect} onChange={({ target }) => setRedirect(target.checked)} />{" "}
            Let the old key go on working, for saved games
          </label>
        </>
      )}
    </Dialog>
  );
}

function DeleteDialog({ ids, onClose }: Props) {
  const session = useSession();
  const commands = ids.map((id): Command => ({ op: "delete", id }));
  return (
    <Dialog
      title={`Delete ${ids.length > 1 ? `${ids.length} assets` : ids[0]}?`}
      action="Delete"
      onSubmit={() => applyAndGo(session, commands, "")}
      onClose={onClose}
    >
      <p className="quiet">This can be undone. An asset that is in use is not deleted.</p>
    </Dialog>
  );
}
