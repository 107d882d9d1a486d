// Draws the states of a quest or a script as a diagram, with the selected state's functions below it.
import { useState } from "react";
import type { LevelOutline, Outline, OutlineSubject } from "../../server/studio/api.js";
import { DiagnosticList } from "../problems.js";
import { useSession } from "../session/hooks.js";
import { ActionList, type ListContext } from "./action-list.js";
import { toastIfRefused } from "./commands.js";
import { type Arrow, type Box, Diagram } from "./diagram.js";
import { DialogButton, TextDialog } from "./dialogs.js";
import { diagnosticsWithin, ItemText, isPreferred, ViewSwitches } from "./items.js";
import { useOutline } from "./outline.js";

const HOOKS: Readonly<Record<string, string>> = {
  OnEnter: "On entering",
  OnUpdate: "In every update",
  OnExit: "On leaving",
};
const FINISHED = "(finished)";

interface Props {
  readonly subject: OutlineSubject;
  /** A line of the file, such as that of a diagnostic. The state that contains it is selected at first. */
  readonly line: number;
  /** The state that a running game is in. */
  readonly activeState?: string | undefined;
}

export function States({ subject, line, activeState }: Props) {
  const { outline, diagnostics, contextIn } = useOutline(subject);
  const [selectedName, select] = useState<string>();
  if (!outline) return null;
  const { states, top, isReadOnly } = outline;
  const atLine = states.find((state) => state.line <= line && line <= state.lastLine);
  const level = [top, ...states].find(({ name }) => name === selectedName) ?? atLine ?? states[0] ?? top;
  const context = contextIn(level) as ListContext;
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
    <div className="states">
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
      <DiagnosticList
        diagnostics={diagnostics.filter(
          (diagnostic) =>
            level === top || diagnosticsWithin(level, [diagnostic]).length === 0 || diagnostic.line === level.line,
        )}
      />
      <LevelEditor key={level.name} level={level} context={context} onRenamed={select} />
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

/** Shows the variables and functions of one state, or of the top level. */
function LevelEditor({
  level,
  context,
  onRenamed,
}: {
  level: LevelOutline;
  context: ListContext;
  onRenamed(name: string): void;
}) {
  const session = useSession();
  const { name: state, description, variables } = level;
  const { send, vocabulary, isReadOnly } = context;
  // These handlers are shown empty. One is written to the file only when it gets its first action.
  const [startedHandlers, setStartedHandlers] = useState<string[]>(state ? ["OnEnter"] : []);
  const events = vocabulary.templates.filter(({ use }) => use === "event");
  const isNew = (name: string) => !level.functions.some((each) => each.name === name);
  const emptyOf = (name: string) => ({
    name,
    heading: `${name}()`,
    description: events.find((each) => each.name === name)?.sentence ?? "",
    actions: [],
  });
  const functions = [...level.functions, ...startedHandlers.filter((name) => isNew(name) && !isReadOnly).map(emptyOf)];
  const addableHandlers = [...(state ? Object.keys(HOOKS) : []), ...events.map(({ name }) => name)].filter(
    (name) => isNew(name) && !startedHandlers.includes(name),
  );
  const rename = async (name: string) => {
    const outcome = await send({ op: "renameState", state, name });
    if (outcome.ok) onRenamed(name);
    return outcome;
  };
  return (
    <>
      <header className="title">
        <div>
          <h2>{state || "In any state"}</h2>
          <p className="quiet">{state && description}</p>
        </div>
        {state && !isReadOnly && (
          <>
            <DialogButton
              label="Describe"
              name="Describe the state"
              dialog={(onClose) => (
                <TextDialog
                  title={`Describe ${state}`}
                  action="Save"
                  label="Description"
                  initialText={description}
                  onSubmit={(text) => send({ op: "describe", state, text })}
                  onClose={onClose}
                />
              )}
            />
            <DialogButton
              label="Rename"
              name="Rename the state"
              dialog={(onClose) => (
                <TextDialog
                  title={`Rename ${state}`}
                  action="Rename"
                  label="Name"
                  initialText={state}
                  onSubmit={rename}
                  onClose={onClose}
                />
              )}
            />
            <button
              type="button"
              aria-label="Remove the state"
              onClick={() => toastIfRefused(session, send({ op: "removeState", state }))}
            >
              Remove
            </button>
          </>
        )}
      </header>
      <ViewSwitches />
      {variables.length > 0 && !isPreferred("hidesProgrammers") && (
        <section className="function">
          <h3>Variables</h3>
          {variables.map((item) => (
            <ItemText key={item.source} item={item} />
          ))}
        </section>
      )}
      {functions.map(({ name, heading, description: meaning, actions }) => (
        <section key={name} className="function" aria-label={name}>
          <h3>
            {isPreferred("showsCode") ? <code>{heading}</code> : (HOOKS[name] ?? name)}{" "}
            <span className="quiet">{meaning.replace(/\{(.*?)\}/g, "$1")}</span>
          </h3>
          <ActionList actions={actions} address={{ state, function: name, path: [] }} title={name} context={context} />
        </section>
      ))}
      {addableHandlers.length > 0 && !isReadOnly && (
        <select
          aria-label="Handle another moment"
          value=""
          onChange={({ target }) => setStartedHandlers([...startedHandlers, target.value])}
        >
          <option value="">Handle another moment…</option>
          {addableHandlers.map((name) => (
            <option key={name} value={name}>
              {HOOKS[name] ?? name}
            </option>
          ))}
        </select>
      )}
    </>
  );
}
