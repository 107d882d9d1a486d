// Lists and edits the actions of a function, or of one branch of an `if` or a loop in it.
import type { ActionAddress, AssetDiagnostic, KnownCall, OutlineAction, OutlineEdit } from "../../server/studio/api.js";
import { Icon, IconButton } from "../icons.js";
import { useSession } from "../session/hooks.js";
import { CallDialog, type Vocabulary } from "./call-dialog.js";
import { editOnClick, type Send } from "./commands.js";
import { DialogButton } from "./dialogs.js";
import { Code, DiagnosticMessages, diagnosticsWithin, HiddenCount, ItemText, isPreferred } from "./items.js";

/** What the lists of one state need in order to show and edit their items. */
export interface ListContext {
  readonly send: Send;
  readonly vocabulary: Vocabulary;
  readonly diagnostics: readonly AssetDiagnostic[];
  readonly isReadOnly: boolean;
}

interface Props {
  readonly actions: readonly OutlineAction[];
  /** Identifies the list in the outline. An action's address is this one with the action's index added to `path`. */
  readonly address: ActionAddress;
  readonly title: string;
  readonly context: ListContext;
}

/** Matches a statement after which nothing in the list runs. A new action is added before it. */
const TERMINATOR = /^((ChangeState|Finish)\s*\(|(return|break|continue)\b)/;

function isShown(action: OutlineAction): boolean {
  return !!action.knownCall || !!action.branches || !isPreferred("hidesProgrammers");
}

function diagnosticsOf(action: OutlineAction, diagnostics: readonly AssetDiagnostic[]): AssetDiagnostic[] {
  return diagnosticsWithin(action.branches ? { line: action.line, lastLine: action.line } : action, diagnostics);
}

/** Returns the diagnostics that a list shows under its actions. The page must show all others somewhere else. */
export function diagnosticsShownIn(
  actions: readonly OutlineAction[],
  diagnostics: readonly AssetDiagnostic[],
): AssetDiagnostic[] {
  return actions
    .filter(isShown)
    .flatMap((action) => [
      ...diagnosticsOf(action, diagnostics),
      ...(action.branches ?? []).flatMap((branch) => diagnosticsShownIn(branch.actions, diagnostics)),
    ]);
}

export function ActionList({ actions, address, title, context }: Props) {
  const { send, vocabulary, isReadOnly } = context;
  const at = (index: number) => ({ ...address, path: [...address.path, index] });
  const end = actions.findIndex(({ isOff, source }) => !isOff && TERMINATOR.test(source));
  const add = (call: KnownCall) => send({ op: "addAction", ...at(end < 0 ? actions.length : end), knownCall: call });
  return (
    <ol className="actions">
      {actions.map(
        (action, index) =>
          isShown(action) && (
            <ActionRow
              key={`${action.source} ${actions.slice(0, index).filter(({ source }) => source === action.source).length}`}
              {...{ action, index, context }}
              count={actions.length}
              isUnreachable={end >= 0 && index > end}
              address={at(index)}
            />
          ),
      )}
      <HiddenCount count={actions.filter((action) => !isShown(action)).length} />
      {!isReadOnly && (
        <li>
          <DialogButton
            className="link"
            label="+ Add an action"
            name={`Add an action to ${title}`}
            dialog={(onClose) => <CallDialog use="action" {...vocabulary} onSubmit={add} onClose={onClose} />}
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
  isUnreachable,
  address,
  context,
}: {
  action: OutlineAction;
  index: number;
  count: number;
  isUnreachable: boolean;
  address: ActionAddress;
  context: ListContext;
}) {
  const session = useSession();
  const { send, vocabulary, diagnostics, isReadOnly } = context;
  const { branches, isOff, comment } = action;
  const call = action.knownCall;
  const name = call?.name ?? branches?.[0]?.heading;
  const run = (edit: OutlineEdit) => editOnClick(session, () => send(edit));
  return (
    <li className={isOff || isUnreachable ? "off" : undefined}>
      <div className="item">
        {branches ? (
          <div className="item-text">
            {comment && <small className="quiet">{comment}</small>}
            <Heading text={branches[0]?.heading} />
          </div>
        ) : (
          <ItemText item={action} />
        )}
        {(isOff || isUnreachable) && <span className="tag">{isOff ? "off" : "never runs"}</span>}
        {!isReadOnly && call && (
          <>
            <DialogButton
              className="plain"
              label={<Icon name="edit" />}
              name={`Change ${name}`}
              dialog={(onClose) => (
                <CallDialog
                  use="action"
                  call={call}
                  {...vocabulary}
                  onSubmit={(made) => send({ op: "setAction", ...address, knownCall: made })}
                  onClose={onClose}
                />
              )}
            />
            <IconButton
              icon="up"
              label={`Move ${name} up`}
              disabled={index === 0}
              onClick={run({ op: "moveAction", ...address, to: index - 1 })}
            />
            <IconButton
              icon="down"
              label={`Move ${name} down`}
              disabled={index === count - 1}
              onClick={run({ op: "moveAction", ...address, to: index + 1 })}
            />
          </>
        )}
        {!isReadOnly && name && (
          <IconButton
            icon="power"
            label={`Switch ${name} ${isOff ? "on" : "off"}`}
            onClick={run({ op: "switchAction", ...address, isOff: !isOff })}
          />
        )}
        {!isReadOnly && call && (
          <IconButton icon="close" label={`Remove ${name}`} onClick={run({ op: "removeAction", ...address })} />
        )}
      </div>
      <DiagnosticMessages diagnostics={diagnosticsOf(action, diagnostics)} />
      {branches?.map(({ heading, actions }, i) => (
        <div key={heading} className="branch">
          {i > 0 && <Heading text={heading} />}
          <ActionList
            actions={actions}
            address={{ ...address, path: [...address.path, i] }}
            title={heading}
            context={context}
          />
        </div>
      ))}
    </li>
  );
}

function Heading({ text = "" }: { text: string | undefined }) {
  return <Code>{isPreferred("hidesProgrammers") ? text.replace(/\(.*/s, "…") : text}</Code>;
}
