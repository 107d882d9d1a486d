// Lists the assets that use an asset, and those that it uses.
import type { UseRow } from "../../server/studio/api.js";
import { hrefOfDiagnostic } from "../problems.js";
import { useQuery } from "../session/hooks.js";
import { hrefOf } from "../session/route.js";

export function Links({ id }: { id: string }) {
  const { value, error } = useQuery("links", id);
  if (!value) return error && <p className="fault empty">{error}</p>;
  const { usedBy, users, uses, hidingErrors } = value;
  const countOfUsers = hidingErrors.length === 0 ? users || "nothing" : users ? `${users} or more` : "unknown";
  return (
    <div className="links">
      <section aria-label="Used by">
        <h2>
          Used by <span className="quiet">{countOfUsers}</span>
        </h2>
        <Rows rows={usedBy} parentNote="extends this" />
        {users > usedBy.length && <p className="quiet">and {users - usedBy.length} more</p>}
        {hidingErrors.map((diagnostic) => (
          <a key={diagnostic.file} href={hrefOfDiagnostic(diagnostic)}>
            {diagnostic.file} <small className="fault">has an error, and may use this</small>
          </a>
        ))}
      </section>
      <section aria-label="Uses">
        <h2>
          Uses <span className="quiet">{uses.length || "nothing"}</span>
        </h2>
        <Rows rows={uses} parentNote="its parent" />
      </section>
    </div>
  );
}

function Rows({ rows, parentNote }: { rows: readonly UseRow[]; parentNote: string }) {
  return rows.map((row) => (
    <a key={JSON.stringify(row)} href={hrefOf("asset", row.id)}>
      {row.id} {row.isParent && <small className="quiet">{parentNote}</small>}
    </a>
  ));
}
