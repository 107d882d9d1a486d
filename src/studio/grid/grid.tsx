// The property grid. It reads and edits only through handles, so it serves assets, drafts and a running game alike.
import { isMembers } from "../../runtime/format/data/members.js";
import { groupFields } from "../../tree/transforms.js";
import { type DraftGridProps, GridContext, type GridSettings } from "./context.js";
import { Children, Row } from "./row.js";

export function Grid(settings: GridSettings) {
  const handle = groupFields(settings.handle);
  // A plain object's fields are the top rows. Any other value needs a row of its own.
  const isPlain =
    handle.type.kind === "object" && !handle.attributes["x-ui"] && (handle.isMixed || isMembers(handle.value));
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
