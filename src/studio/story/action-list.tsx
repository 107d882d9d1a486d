// The actions of a function, or of one branch in it.
import type { Action, ActionPlace, Deed, OutlineEdit, Problem } from "../../server/studio/api.js";
import { Icon, IconButton } from "../icons.js";
import { useSession } from "../session/hooks.js";
import { Opener, orTell, type Send } from "./commands.js";
import { DeedDialog, type Vocabulary } from "./deed-dialog.js";
import { Code, Faults, Hidden, ItemText, isChosen, within } from "./view.js";

export interface ListContext {
  readonly send: Send;
  readonly vocabulary: Vocabulary;
  readonly problems: readonly Problem[];
  readonly isReadOnly: boolean;
}

interface Props {
  readonly actions: readonly Action[];
  /** Its path leads to the list. */
  readonly place: ActionPlace;
  readonly title: string;
  readonly context: ListContext;
}

export function ActionList({ actions, place, title, context }: Props) {
  const { send, vocabulary, isReadOnly } = context;
  const isShown = ({ deed, branches }: Action) => !!deed || !!branches || !isChosen("hidesProgrammers");
  const at = (index: number) => ({ ...place, path: [...place.path, index] });
  const last = actions.at(-1);
  const endsThere = last && !last.isOff && /^(ChangeState|Finish|return|break|continue)\b/.test(last.source);
  const add = (deed: Deed) => send({ op: "addAction", ...at(actions.length - Number(!!endsThere)), deed });
  return (
    <ol className="actions">
      {actions.map(
        (action, index) =>
          isShown(action) && (
            <ActionRow
              key={`${action.source} ${actions.slice(0, index).filter(({ source }) => source === action.source).length}`}
              {...{ action, index, context }}
              count={actions.length}
              place={at(index)}
            />
          ),
      )}
      <Hidden count={actions.filter((action) => !isShown(action)).length} />
      {!isReadOnly && (
        <li>
          <Opener
            className="link"
            label="+ Add an action"
            name={`Add an action to ${title}`}
            form={(onClose) => <DeedDialog use="action" {...vocabulary} onSubmit={add} onClose={onClose} />}
          />
        </li>
      )}
    </ol>
  );
}

function ActionRow({
  action,
  index,
  count,
  place,
  context,
}: {
  action: Action;
  index: number;
  count: number;
  place: ActionPlace;
  context: ListContext;
}) {
  const session = useSession();
  const { send, vocabulary, problems, isReadOnly } = context;
  const { deed, branches, isOff, comment } = action;
  const name = deed?.name ?? branches?.[0]?.heading;
  const run = (edit: OutlineEdit) => () => orTell(session, send(edit));
  return (
    <li className={isOff ? "off" : undefined}>
      <div className="item">
        {branches ? (
          <div className="item-text">
            {comment && <small className="quiet">{comment}</small>}
            <Heading text={branches[0]?.heading} />
          </div>
        ) : (
          <ItemText item={action} />
        )}
        {isOff && <span className="tag">off</span>}
        {!isReadOnly && deed && (
          <>
            <Opener
              className="plain"
              label={<Icon name="edit" />}
              name={`Change ${name}`}
              form={(onClose) => (
                <DeedDialog
                  use="action"
                  deed={deed}
                  {...vocabulary}
                  onSubmit={(made) => send({ op: "setAction", ...place, deed: made })}
                  onClose={onClose}
                />
              )}
            />
            <IconButton
              icon="up"
              label={`Move ${name} up`}
              disabled={index === 0}
              onClick={run({ op: "moveAction", ...place, to: index - 1 })}
            />
            <IconButton
              icon="down"
              label={`Move ${name} down`}
              disabled={index === count - 1}
              onClick={run({ op: "moveAction", ...place, to: index + 1 })}
            />
          </>
        )}
        {!isReadOnly && name && (
          <IconButton
            icon="power"
            label={`Switch ${name} ${isOff ? "on" : "off"}`}
            onClick={run({ op: "switchAction", ...place, isOff: !isOff })}
          />
        )}
        {!isReadOnly && deed && (
          <IconButton icon="close" label={`Remove ${name}`} onClick={run({ op: "removeAction", ...place })} />
        )}
      </div>
      <Faults problems={within(branches ? { line: action.line, lastLine: action.line } : action, problems)} />
      {branches?.map(({ heading, actions }, i) => (
        <div key={heading} className="branch">
          {i > 0 && <Heading text={heading} />}
          <ActionList
            actions={actions}
            place={{ ...place, path: [...place.path, i] }}
            title={heading}
            context={context}
          />
        </div>
      ))}
    </li>
  );
}

function Heading({ text = "" }: { text: string | undefined }) {
  return <Code>{isChosen("hidesProgrammers") ? text.replace(/\(.*/s, "…") : text}</Code>;
}
