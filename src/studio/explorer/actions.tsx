// The dialogs that duplicate, rename and delete assets, and the choice between those and the one that makes an asset.
import { useState } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { Command } from "../../tree/commands.js";
import { Dialog } from "../dialog.js";
import { useQuery, useSession } from "../session/hooks.js";
import { CreateDialog } from "./create-dialog.js";
import { type AssetDialogProps, applyAndGo, KeyField } from "./dialog-parts.js";

export type AssetAction = "create" | "duplicate" | "rename" | "delete";

export function ActionDialog({ action, ...props }: AssetDialogProps & { action: AssetAction }) {
  const ChosenDialog = { create: CreateDialog, duplicate: DuplicateDialog, rename: RenameDialog, delete: DeleteDialog }[
    action
  ];
  return <ChosenDialog {...props} />;
}

function DuplicateDialog({ ids: [id = ""], onClose }: AssetDialogProps) {
  const session = useSession();
  const { type, key: old = "" } = splitAddress(id);
  const [key, setKey] = useState(`${old}_copy`);
  const submit = () => applyAndGo(session, [{ op: "duplicate", id, key: key.trim() }], `${type}:${key.trim()}`);
  return (
    <Dialog title={`Duplicate ${id}`} action="Duplicate" onSubmit={submit} onClose={onClose}>
      <KeyField value={key} onChange={setKey} />
    </Dialog>
  );
}

function RenameDialog({ ids: [id = ""], onClose }: AssetDialogProps) {
  const session = useSession();
  const { type, key: old = "" } = splitAddress(id);
  const [key, setKey] = useState(old);
  const [choice, setChoice] = useState<boolean>();
  const mayBeSaved = useQuery("mayBeSaved", id).value;
  const isTicked = choice ?? mayBeSaved;
  const submit = async () => {
    // A quick user can submit before the default has arrived. If asking fails, the safe way is taken.
    const leavesRedirect = isTicked ?? (await session.ask("mayBeSaved", id).catch(() => true));
    return applyAndGo(session, [{ op: "rename", id, key: key.trim(), leavesRedirect }], `${type}:${key.trim()}`);
  };
  return (
    <Dialog title={`Rename ${id}`} action="Rename" onSubmit={submit} onClose={onClose}>
      <KeyField value={key} onChange={setKey} />
      <p className="quiet">All that uses it is changed too.</p>
      <label>
        <input type="checkbox" checked={!!isTicked} onChange={({ target }) => setChoice(target.checked)} /> Let the old
        key go on working, for saved games
      </label>
      {mayBeSaved && !isTicked && (
        <p className="fault warning">Saved games and a running game will lose whatever has the old key.</p>
      )}
    </Dialog>
  );
}

function DeleteDialog({ ids, onClose }: AssetDialogProps) {
  const session = useSession();
  const commands = ids.map((id): Command => ({ op: "delete", id, dropsRedirects: true }));
  return (
    <Dialog
      title={`Delete ${ids.length > 1 ? `${ids.length} assets` : ids[0]}?`}
      action="Delete"
      onSubmit={() => applyAndGo(session, commands, "")}
      onClose={onClose}
    >
      <p className="quiet">
        This can be undone. An asset's patches and former keys go with it. An asset that is in use is not deleted.
      </p>
    </Dialog>
  );
}
