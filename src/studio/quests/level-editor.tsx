// Shows and edits one state, or the top level, of a quest or a script: its name, its variables and its functions.
import { useState } from "react";
import type { FunctionOutline, LevelOutline, Outline } from "../../server/studio/api.js";
import { IconButton } from "../icons.js";
import { useSession } from "../session/hooks.js";
import { ActionList, type ListContext } from "./action-list.js";
import { editOnClick } from "./commands.js";
import { DialogButton, TextDialog } from "./dialogs.js";
import { ItemText, isPreferred, ViewSwitches } from "./items.js";

const HOOKS: Readonly<Record<string, string>> = {
  OnEnter: "On entering",
  OnUpdate: "In every update",
  OnExit: "On leaving",
};

interface Props {
  readonly level: LevelOutline;
  readonly outline: Outline;
  readonly context: ListContext;
  onRenamed(name: string): void;
}

export function LevelEditor(props: Props) {
  const session = useSession();
  const { level, outline, context } = props;
  const { name: state, description, variables } = level;
  const { send, vocabulary, isReadOnly } = context;
  // These handlers are shown empty. One is in the file only while it has an action.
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
  const remove = async (name: string) => {
    const outcome = isNew(name) ? ({ ok: true } as const) : await send({ op: "removeFunction", state, function: name });
    if (outcome.ok) setStartedHandlers((names) => names.filter((each) => each !== name));
    return outcome;
  };
  const isRemovable = ({ actions }: FunctionOutline) => !isReadOnly && actions.every(({ knownCall }) => knownCall);
  const hidesTop = ({ name }: FunctionOutline) =>
    !!state && !isNew(name) && outline.top.functions.some((each) => each.name === name);
  return (
    <>
      <header className="title">
        <div>
          <h2>{state || "In any state"}</h2>
          <p className="quiet">{state && description}</p>
        </div>
        {state && !isReadOnly && <StateButtons {...props} />}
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
      {functions.map((each) => (
        <section key={each.name} className="function" aria-label={each.name}>
          <header>
            <h3>
              {isPreferred("showsCode") ? <code>{each.heading}</code> : (HOOKS[each.name] ?? each.name)}{" "}
              <span className="quiet">{each.description.replace(/\{(.*?)\}/g, "$1")}</span>
            </h3>
            {isRemovable(each) && (
              <IconButton
                icon="close"
                label={`Remove the handler ${each.name}`}
                onClick={editOnClick(session, () => remove(each.name))}
              />
            )}
          </header>
          {hidesTop(each) && <p className="quiet">Here, this runs instead of the {each.name} of “Any state”.</p>}
          <ActionList
            actions={each.actions}
            address={{ state, function: each.name, path: [] }}
            title={each.name}
            context={context}
          />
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

function StateButtons({ level: { name: state, description }, outline, context: { send }, onRenamed }: Props) {
  const session = useSession();
  const first = outline.states[0]?.name;
  const rename = async (name: string) => {
    const outcome = await send({ op: "renameState", state, name });
    if (outcome.ok) onRenamed(name);
    return outcome;
  };
  return (
    <span className="buttons">
      <button
        type="button"
        disabled={state === first}
        title={state === first ? "It starts here already" : "Make this the first state"}
        onClick={editOnClick(session, () => send({ op: "setFirstState", state }))}
      >
        Start here
      </button>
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
          >
            <p className="caution">
              Saves and running games know a state by its name. Whatever is in {state} there starts over in{" "}
              {state === first ? "this state" : `the first state, ${first}`}. To keep players' progress, keep the name
              and use Describe.
            </p>
          </TextDialog>
        )}
      />
      <button
        type="button"
        aria-label="Remove the state"
        onClick={editOnClick(session, () => send({ op: "removeState", state }))}
      >
        Remove
      </button>
    </span>
  );
}
