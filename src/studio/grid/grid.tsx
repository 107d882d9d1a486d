// The property grid. It reads and edits only through handles, so it serves assets, drafts and a running game alike.
import type { ReactNode } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import { isMembers } from "../../runtime/format/data/members.js";
import type { Handle } from "../../tree/handle.js";
import { groupFields } from "../../tree/transforms.js";
import { useSession } from "../session/hooks.js";
import { type DraftGridProps, GridContext, type GridSettings } from "./context.js";
import { Children, Row } from "./row.js";

export function Grid(settings: GridSettings) {
  const handle = groupFields(settings.handle);
  // A plain object's fields are the top rows. Any other value needs a row of its own.
  const hasHints = Object.keys(Object(handle.attributes["x-ui"])).some((hint) => hint !== "preview");
  const isPlain = handle.type.kind === "object" && !hasHints && (handle.isMixed || isMembers(handle.value));
  return (
    <GridContext value={{ ...settings, DraftGrid }}>
      <div className="grid">
        {isPlain ? (
          <Children handle={handle} path={[]} depth={0} readOnlyReason={undefined} />
        ) : (
          <Row handle={handle} path={[]} depth={0} readOnlyReason={undefined} />
        )}
      </div>
    </GridContext>
  );
}

/** Lets its children edit fields of one asset outside the asset's own grid. */
export function AssetFields({ asset, children }: { asset: Handle; children: ReactNode }) {
  const session = useSession();
  const { type } = splitAddress(asset.name);
  const apply: GridSettings["apply"] = (commands) => session.apply("sources", commands);
  return <GridContext value={{ handle: asset, apply, isFromSources: true, type, DraftGrid }}>{children}</GridContext>;
}

/** The grid of a draft. Its edits change only the draft. */
export function DraftGrid({ draft, hidden }: DraftGridProps) {
  return (
    draft && (
      <Grid
        key={draft.version}
        handle={draft.handle}
        hidden={hidden}
        apply={(commands) => draft.handle.apply(commands)}
      />
    )
  );
}
