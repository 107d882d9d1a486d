// The heading of an asset's page: its key, file and parents, and the buttons that act on the whole asset.
import { useState } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { AssetInfo } from "../../server/studio/api.js";
import { customViewOf } from "../custom-views.js";
import { hrefOf } from "../session/route.js";
import { ActionDialog, type AssetAction } from "./actions.js";
import { ParentsDialog } from "./parents-dialog.js";

export function AssetHeader({ ids, about }: { ids: readonly string[]; about: AssetInfo | undefined }) {
  const { type, key } = splitAddress(ids[0] ?? "");
  const isOne = ids.length === 1;
  const customView = isOne ? customViewOf(type) : undefined;
  const [action, setAction] = useState<AssetAction | "parents">();
  const close = () => setAction(undefined);
  const button = (name: AssetAction | "parents", label: string) =>
    !(isOne && about?.isExternal) && (
      <button type="button" onClick={() => setAction(name)}>
        {label}
      </button>
    );
  return (
    <>
      <header className="title">
        <h1>{isOne ? key : `${ids.length} assets`}</h1>
        <div className="actions">
          {isOne && !customView && about && button("parents", "Parents")}
          {isOne && button("rename", "Rename")}
          {isOne && !customView && button("duplicate", "Duplicate")}
          {button("delete", "Delete")}
        </div>
        <p className="quiet">
          {isOne
            ? `${type}${about?.isTemplate ? " template" : ""} in ${about?.file ?? ""}`
            : ids.slice(0, 8).join(", ") + (ids.length > 8 ? ", …" : "")}
          {isOne && about?.isExternal && " · external, so it is read-only and not baked"}
          {isOne &&
            about?.parents.map((parent, i) => (
              <span key={parent}>
                {i === 0 ? " · extends " : ", "}
                {about.parentKeys[i] === null ? (
                  parent
                ) : (
                  <a href={hrefOf("asset", `${type}:${about.parentKeys[i]}`)}>{parent}</a>
                )}
              </span>
            ))}
        </p>
      </header>
      {action === "parents" ? (
        <ParentsDialog id={ids[0] ?? ""} parents={about?.parents ?? []} onClose={close} />
      ) : (
        action && <ActionDialog action={action} ids={ids} onClose={close} />
      )}
    </>
  );
}
