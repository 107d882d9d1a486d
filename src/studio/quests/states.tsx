// Draws the states of a quest or a script as a diagram, with the selected state's functions below it.
import { useState } from "react";
import type { LevelOutline, Outline, OutlineSubject } from "../../server/studio/api.js";
import { DiagnosticList } from "../problems.js";
import { diagnosticsShownIn, type ListContext } from "./action-list.js";
import { type Arrow, type Box, Diagram } from "./diagram.js";
import { DialogButton, TextDialog } from "./dialogs.js";
import { diagnosticsWithin } from "./items.js";
import { LevelEditor } from "./level-editor.js";
import { useOutline } from "./outline.js";

const FINISHED = "(finished)";

interface Props {
  readonly subject: OutlineSubject;
  /** A line of the file, such as that of a diagnostic. The state that contains it is selected at first. */
  readonly line: number;
  /** The state that a running game is in. */
  readonly activeState?: string | undefined;
}

export function States({ subject, line, activeState }: Props) {
  const { outline, isOutdated, diagnostics, nearbyDiagnostics, contextIn } = useOutline(subject);
  // A choice holds only for the line on which it was made, so that a link to another line selects that line's state.
  const [choice, setChoice] = useState<{ name: string; line: number }>();
  const selectedName = choice?.line === line ? choice.name : undefined;
  const select = (name: string) => setChoice({ name, line });
  if (!outline) return null;
  const { states, top, isReadOnly } = outline;
  const holdsLine = (lines: Pick<LevelOutline, "line" | "lastLine">) => lines.line <= line && line <= lines.lastLine;
  const isInTop = [...top.variables, ...top.functions.flatMap(({ actions }) => actions)].some(holdsLine);
  const atLine = states.find(holdsLine) ?? (isInTop ? top : undefined);
  const level = [top, ...states].find(({ name }) => name === selectedName) ?? atLine ?? states[0] ?? top;
  const { send, ...rest } = contextIn(level) as ListContext;
  const context: ListContext = {
    ...rest,
    // An edit moves lines and may reorder the states, so the state on the screen is then held by its name.
    send(edit) {
      select(level.name);
      return send(edit);
    },
  };
  // A diagnostic is listed unless an action shows it. One that a link led to is always listed, so that it is in sight.
  const underActions = level.functions.flatMap(({ actions }) => diagnosticsShownIn(actions, diagnostics));
  const listed = diagnostics.filter((diagnostic) => diagnostic.line === line || !underActions.includes(diagnostic));
  const boxOf = (each: LevelOutline): Box => {
    const own = diagnosticsWithin(each, diagnostics).filter(
      (diagnostic) => each !== top || !states.some((state) => diagnosticsWithin(state, [diagnostic]).length > 0),
    );
    const label = each.name || "Any state";
    const classes = [own[0]?.severity, each === top && "anywhere", each.name === activeState && "active"];
    const content = (
      <button
        type="button"
        className={`box state ${classes.filter(Boolean).join(" ")}`}
        aria-pressed={each === level}
        onClick={() => select(each.name)}
      >
        {each === states[0] && (
          <span className="quiet" title="It starts here">
            ▸{" "}
          </span>
        )}
        {label}
      </button>
    );
    return { id: each.name, width: Math.max(90, label.length * 8 + 40), height: 38, content };
  };
  const arrows = arrowsOf(outline);
  const end: Box[] = arrows.some(({ to }) => to === FINISHED)
    ? [{ id: FINISHED, width: 84, height: 30, content: <div className="box end">Finished</div> }]
    : [];
  const add = async (state: string) => {
    const outcome = await context.send({ op: "addState", state });
    if (outcome.ok) select(state);
    return outcome;
  };
  return (
    <div className="states" aria-busy={isOutdated}>
      {isReadOnly && (
        <p className="banner">This file has a syntax error. It is read-only here until that is mended in the text.</p>
      )}
      <div className="state-diagram">
        <Diagram boxes={[...states.map(boxOf), boxOf(top), ...end]} arrows={arrows} isDownward={false} />
        <DialogButton
          label="Add a state"
          disabled={isReadOnly}
          dialog={(onClose) => (
            <TextDialog title="Add a state" action="Add" label="Name" onSubmit={add} onClose={onClose} />
          )}
        />
      </div>
      <DiagnosticList diagnostics={[...listed, ...nearbyDiagnostics]} />
      <LevelEditor key={level.name} level={level} outline={outline} context={context} onRenamed={select} />
    </div>
  );
}

function arrowsOf({ states, top }: Outline): Arrow[] {
  return [...states, top].flatMap(({ name: from, exits }) =>
    [...new Set(exits.map(({ to }) => to))].map((to) => {
      const label = exits.flatMap((exit) => (exit.to === to && exit.by !== "OnEnter" ? exit.by : [])).join(", ");
      return {
        from,
        to: to ?? FINISHED,
        label: label && <small>{label}</small>,
        labelWidth: label.length * 6.2 + 8,
        isFaint: from === "",
      };
    }),
  );
}
