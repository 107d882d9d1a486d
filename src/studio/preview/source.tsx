// Shows an excerpt of a file's text, with one range marked and scrolled into view.
import { useEffect, useRef } from "react";
import type { AssetDiagnostic, ExcerptQuery } from "../../server/studio/api.js";
import { DiagnosticList } from "../problems.js";
import { useQuery, useSession } from "../session/hooks.js";

export function Source({ query }: { query: ExcerptQuery }) {
  const { value: excerpt, isCurrent } = useQuery("excerpt", query);
  const mark = useRef<HTMLElement>(null);
  const markKey = excerpt && `${excerpt.file} ${excerpt.firstLine} ${excerpt.before.length}`;
  useEffect(() => {
    if (markKey) mark.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [markKey]);
  if (!excerpt) return isCurrent && <p className="quiet empty">There is no text to show.</p>;
  const { file, firstLine, before, marked, after, isCut } = excerpt;
  const lines = (before + marked + after).replace(/\n$/, "").split("\n");
  return (
    <figure className="source">
      <figcaption className="quiet">
        {file}
        {isCut && ", in part"}
      </figcaption>
      <div>
        <pre className="numbers" aria-hidden="true">
          {firstLine !== undefined && lines.map((_, i) => firstLine + i).join("\n")}
        </pre>
        <pre>
          {before}
          <mark ref={mark}>{marked}</mark>
          {after}
        </pre>
      </div>
    </figure>
  );
}

/** Shows a file at a position, under the file's diagnostics. */
export function SourcePage(position: { file: string; line: number; column: number; sheet: string | undefined }) {
  const diagnostics = useSession().summary?.diagnostics.filter(({ file }) => file === position.file) ?? [];
  const isLinked = ({ sheet, line, column }: AssetDiagnostic) =>
    Number(sheet === position.sheet && line === position.line && column === position.column);
  return (
    <main className="source-page">
      <DiagnosticList diagnostics={diagnostics.toSorted((a, b) => isLinked(b) - isLinked(a))} />
      <Source query={position} />
    </main>
  );
}
