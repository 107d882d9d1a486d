// The actions of a function, or of one branch in it.
import type { MouseEvent } from "react";
import type { Action, ActionPlace, AssetDiagnostic, Deed, OutlineEdit } from "../../server/studio/api.js";
import { Icon, IconButton } from "../icons.js";
import { useSession } from "../session/hooks.js";
import { Opener, orTell, type Send } from "./commands.js";
import { DeedDialog, type Vocabulary } from "./deed-dialog.js";
import { Code, Faults, Hidden, ItemText, isChosen, within } from "./view.js";

export interface ListContext {
  readonly send: Send;
  readonly vocabulary: Vocabulary;
  readonly problems: readonly AssetDiagnostic[];
  readonly isReadOnly: boolean;
}

interface Props {
  readonly actions: readonly Action[];
  /** Its path leads to the list. */
  readonly place: ActionPlace;
  readonly title: string;
  readonly context: ListContext;
}

const ENDING = /^((ChangeState|Finish)\s*\(|(return|break|continue)\b)/;

export function ActionList({ actions, place, title, context }: Props) {
  const { send, vocabulary, isReadOnly } = context;
  const isShown = ({ deed, branches }: Action) => !!deed || !!branches || !isChosen("hidesProgrammers");
  const at = (index: number) => ({ ...place, path: [...place.path, index] });
  const end = actions.findIndex(({ isOff, source }) => !isOff && ENDING.test(source));
  const add = (deed: Deed) => send({ op: "addAction", ...at(end < 0 ? actions.length : end), deed });
  return (
    <ol className="actions">
      {actions.map(
        (action, index) =>
          isShown(action) && (
            <ActionRow
              key={`${action.source} ${actions.slice(0, index).filter(({ source }) => source === action.source).length}`}
              {...{ action, index, context }}
              count={actions.length}
              isDead={end >= 0 && index > end}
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
  isDead,
  place,
  context,
}: {
  action: Action;
  index: number;
  count: number;
  isDead: boolean;
  place: ActionPlace;
  context: ListContext;
}) {
  const session = useSession();
  const { send, vocabulary, problems, isReadOnly } = context;
  const { deed, branches, isOff, comment } = action;
  const name = deed?.name ?? branches?.[0]?.heading;
  // By the second click of a double one, another row is there.
  const run = (edit: OutlineEdit) => (event: MouseEvent) => event.detail > 1 || orTell(session, send(edit));
  return (
    <li className={isOff || isDead ? "off" : undefined}>
      <div className="item">
        {branches ? (
          <div className="item-text">
            {comment && <small className="quiet">{comment}</small>}
            <Heading text={branches[0]?.heading} />
          </div>
        ) : (
          <ItemText item={action} />
        )}
        {(isOff || isDead) && <span className="tag">{isOff ? "off" : "never runs"}</span>}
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
