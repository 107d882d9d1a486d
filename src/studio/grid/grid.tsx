// The property grid. It knows nothing but handles, so it serves assets, drafts and a running game alike.
import { isMembers } from "../../runtime/format/data/members.js";
import { grouped } from "../../tree/transforms.js";
import { GridContext, type GridSettings } from "./context.js";
import { Children, Row } from "./row.js";

export function Grid(settings: GridSettings) {
  const handle = grouped(settings.handle);
  const isPlain =
    handle.type.kind === "object" && !handle.attributes["x-ui"] && (handle.isMixed || isMembers(handle.value));
  return (
    <GridContext value={settings}>
      <div className="grid">
        {isPlain ? (
          <Children handle={handle} path={[]} depth={0} lock={undefined} />
        ) : (
          <Row handle={handle} path={[]} depth={0} lock={undefined} />
        )}
      </div>
    </GridContext>
  );
}
