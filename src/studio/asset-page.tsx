// One asset, or several at once: the grid, and the previews beside it.
import { useState } from "react";
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import { splitAddress } from "../runtime/format/data/address.js";
import type { Origin } from "../runtime/format/data/origin.js";
import { fromPointer, toPointer } from "../runtime/format/data/paths.js";
import type { AssetDiagnostic } from "../server/studio/api.js";
import { multiplex } from "../tree/transforms.js";
import { ActionDialog, type AssetAction } from "./explorer/actions.js";
import { Grid } from "./grid/grid.js";
import { SidePanel } from "./preview/side-panel.js";
import { ProblemList } from "./problems.js";
import { useAnswer, useHandles, useSession } from "./session/hooks.js";
import { hrefOf } from "./session/route.js";
import { ScriptBody } from "./story/script-body.js";

export function AssetPage({ ids, query }: { ids: readonly string[]; query: URLSearchParams }) {
  const session = useSession();
  const [id = ""] = ids;
  const { type, key } = splitAddress(id);
  const isOne = ids.length === 1;
  const isScript = isOne && type === SCRIPT_TYPE;
  const about = useAnswer("about", id);
  const handles = useHandles(session.sources, ids);
  const [action, setAction] = useState<AssetAction>();
  const [chosen, choose] = useState<string>();
  const readable = handles.flatMap((handle) => (handle?.value === undefined ? [] : handle));
  const isRead = handles.every((handle) => !!handle);
  const handle = !isRead || readable.length < ids.length ? undefined : isOne ? readable[0] : multiplex(readable);

  const origins = (isOne && session.sources?.stateOf(id)?.origins) || {};
  const all = session.summary?.problems ?? [];
  const placed = all.map((problem) => ({ problem, pointer: pointerAt(origins, problem, problem.id === id) }));
  const problems = placed.filter(({ pointer }) => !!pointer);
  const unplaced = placed.filter(({ problem, pointer }) => !pointer && ids.includes(problem.id ?? ""));
  const asked = { file: query.get("file") ?? "", line: Number(query.get("line")), column: Number(query.get("column")) };
  const revealed = query.get("at") ?? pointerAt(origins, asked, true);
  const selected = chosen ?? revealed ?? "";

  if (about.isCurrent && !about.value && !about.fault)
    return (
      <main className="page">
        <h1>There is no {id}</h1>
        <p className="quiet">It may have been renamed or deleted, or its file may have an error.</p>
      </main>
    );
  const button = (name: AssetAction, label: string) => (
    <button type="button" onClick={() => setAction(name)}>
      {label}
    </button>
  );
  return (
    <>
      <main className="page">
        <header className="title">
          <div>
            <h1>{isOne ? key : `${ids.length} assets`}</h1>
            <p className="quiet">
              {isOne
                ? `${type}${about.value?.isTemplate ? " template" : ""} in ${about.value?.file ?? ""}`
                : ids.slice(0, 8).join(", ") + (ids.length > 8 ? ", …" : "")}
              {isOne &&
                about.value?.parents.map((parent, i) => (
                  <span key={parent}>
                    {i === 0 ? " · extends " : ", "}
                    <a href={hrefOf("asset", `${type}:${parent}`)}>{parent}</a>
                  </span>
                ))}
            </p>
          </div>
          {isOne && button("rename", "Rename")}
          {isOne && type !== SCRIPT_TYPE && button("duplicate", "Duplicate")}
          {button("delete", "Delete")}
        </header>
        {!isScript && <ProblemList problems={unplaced.map(({ problem }) => problem)} />}
        {isScript ? (
          <ScriptBody script={key ?? ""} file={about.value?.file} line={asked.line} />
        ) : handle ? (
          <Grid
            handle={handle}
            apply={(commands) => session.apply("sources", commands)}
            isOfSources
            type={type}
            keyField={session.summary?.types.find(({ name }) => name === type)?.keyField}
            problems={problems}
            revealed={revealed}
            selected={selected}
            onSelect={(path) => choose(toPointer(path))}
          />
        ) : (
          isRead && (
            <p className="quiet">
              {ids.some((each) => splitAddress(each).type === SCRIPT_TYPE)
                ? "Scripts are edited one at a time. "
                : `${isOne ? "It" : "One of these"} cannot be shown, since it or a parent has an error. `}
              {all.length > 0 && <a href={hrefOf("problems")}>See the problems</a>}
            </p>
          )
        )}
        {action && <ActionDialog action={action} ids={ids} onClose={() => setAction(undefined)} />}
      </main>
      {isOne && isRead && (
        <SidePanel id={id} handle={handle} path={fromPointer(selected)} onSelect={(path) => choose(toPointer(path))} />
      )}
    </>
  );
}

/** The deepest value that is written there. A name stands before its value, so with `isNear` the next on the line will do. */
function pointerAt(
  origins: Readonly<Record<string, Origin>>,
  place: Pick<AssetDiagnostic, "file" | "line" | "column">,
  isNear: boolean,
): string | undefined {
  let best: { pointer: string; gap: number } | undefined;
  for (const [pointer, { file, line, column = 1, kind }] of Object.entries(origins)) {
    if (line !== place.line || file !== place.file || kind === "default") continue;
    const gap = column >= place.column ? column - place.column : 1000 + place.column - column;
    if ((gap === 0 || isNear) && gap <= (best?.gap ?? gap)) best = { pointer, gap };
  }
  return best?.pointer;
}
