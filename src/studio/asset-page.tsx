// The page of one asset, or of several at once: the property grid, and the side panel of previews.
import { useRef, useState } from "react";
import { splitAddress } from "../runtime/format/data/address.js";
import type { Origin } from "../runtime/format/data/origin.js";
import { fromPointer, toPointer } from "../runtime/format/data/paths.js";
import type { AssetDiagnostic } from "../server/studio/api.js";
import { areEqual, handleAt } from "../tree/handle.js";
import { multiplex } from "../tree/transforms.js";
import { customViewOf } from "./custom-views.js";
import { AssetHeader } from "./explorer/asset-header.js";
import { Grid } from "./grid/grid.js";
import { SidePanel } from "./preview/side-panel.js";
import { DiagnosticList } from "./problems.js";
import { useHandles, useQuery, useSession } from "./session/hooks.js";
import { hrefOf } from "./session/route.js";

type DiagnosticPosition = Pick<AssetDiagnostic, "file" | "sheet" | "line" | "column">;

export function AssetPage({ ids, query }: { ids: readonly string[]; query: URLSearchParams }) {
  const session = useSession();
  const [id = ""] = ids;
  const { type, key } = splitAddress(id);
  const isOne = ids.length === 1;
  const customView = isOne ? customViewOf(type) : undefined;
  const anyCustomView = ids.map((each) => customViewOf(splitAddress(each).type)).find(Boolean);
  const about = useQuery("about", id);
  // The asset's file is remembered, so that an error that makes the asset vanish can be shown in its place.
  const lastFile = useRef<string>(undefined);
  lastFile.current = about.value?.file ?? lastFile.current;
  const handles = useHandles(session.sources, ids);
  const [focusedPointer, setFocusedPointer] = useState<string>();
  const readable = handles.flatMap((handle) => (handle?.value === undefined ? [] : handle));
  const isRead = handles.every((handle) => !!handle);
  const handle = !isRead || readable.length < ids.length ? undefined : isOne ? readable[0] : multiplex(readable);

  // A diagnostic is shown at the field that is written at its position. A diagnostic of this asset that matches no
  // field is listed above the grid. So is the one whose link led here, since its field may have no row.
  const origins = (isOne && session.sources?.stateOf(id)?.origins) || {};
  const allDiagnostics = session.summary?.diagnostics ?? [];
  const fieldAt = (position: DiagnosticPosition, isOwn: boolean) => {
    const pointer = pointerAt(origins, position, isOwn);
    return handle && pointer && handleAt(handle, fromPointer(pointer)) ? pointer : undefined;
  };
  const located = allDiagnostics.map((diagnostic) => ({
    diagnostic,
    pointer: fieldAt(diagnostic, diagnostic.id === id),
  }));
  const diagnostics = located.filter(({ pointer }) => !!pointer);
  // A link can name a field by its pointer, or by the position of a diagnostic.
  const linkedPosition = {
    file: query.get("file") ?? "",
    sheet: query.get("sheet") ?? undefined,
    line: Number(query.get("line")),
    column: Number(query.get("column")),
  };
  const isLinked = ({ file, sheet, line, column }: DiagnosticPosition) =>
    areEqual({ file, sheet, line, column }, linkedPosition);
  const listed = located.flatMap(({ diagnostic, pointer }) =>
    isLinked(diagnostic) || (!pointer && ids.includes(diagnostic.id ?? "")) ? diagnostic : [],
  );
  const revealed = query.get("at") ?? fieldAt(linkedPosition, true);
  const selected = focusedPointer ?? revealed ?? "";

  if (about.isCurrent && !about.value && !about.error)
    return (
      <main className="page">
        <h1>There is no {id}</h1>
        <p className="quiet">It may have been renamed or deleted, or its file may have an error.</p>
        <DiagnosticList
          diagnostics={allDiagnostics.filter((each) => isLinked(each) || each.file === lastFile.current)}
        />
      </main>
    );
  return (
    <>
      <main className="page">
        <AssetHeader ids={ids} about={about.value} />
        {!customView && <DiagnosticList diagnostics={listed} />}
        {customView ? (
          <customView.Body assetKey={key ?? ""} file={about.value?.file} line={linkedPosition.line} />
        ) : handle ? (
          <Grid
            handle={handle}
            apply={(commands) => session.apply("sources", commands)}
            isFromSources
            type={type}
            keyField={session.summary?.types.find(({ name }) => name === type)?.keyField}
            translatedId={isOne && session.summary?.languages ? id : undefined}
            diagnostics={diagnostics}
            revealed={revealed}
            selected={selected}
            onSelect={(path) => setFocusedPointer(toPointer(path))}
          />
        ) : (
          isRead && (
            <p className="quiet">
              {anyCustomView
                ? `${anyCustomView.pluralName} are edited one at a time. `
                : `${isOne ? "It" : "One of these"} cannot be shown, since it or a parent has an error. `}
              {allDiagnostics.length > 0 && <a href={hrefOf("problems")}>See the problems</a>}
            </p>
          )
        )}
      </main>
      {isOne && isRead && (
        <SidePanel
          id={id}
          handle={handle}
          path={fromPointer(selected)}
          onSelect={(path) => setFocusedPointer(toPointer(path))}
        />
      )}
    </>
  );
}

/**
 * Returns the pointer of the deepest value that is written at a position. A diagnostic may point at a field's name,
 * which stands before its value, so with `isNear` the next value on the line will do, or else the one before.
 */
function pointerAt(
  origins: Readonly<Record<string, Origin>>,
  position: DiagnosticPosition,
  isNear: boolean,
): string | undefined {
  let best: { pointer: string; gap: number } | undefined;
  for (const [pointer, { file, sheet, line, column = 1, kind }] of Object.entries(origins)) {
    if (line !== position.line || file !== position.file || sheet !== position.sheet || kind === "default") continue;
    const gap = column >= position.column ? column - position.column : 1000 + position.column - column;
    if ((gap === 0 || isNear) && gap <= (best?.gap ?? gap)) best = { pointer, gap };
  }
  return best?.pointer;
}
