// Sending commands to the story, and the small forms that several of them share.
import { createContext, type ReactNode, use, useState } from "react";
import type { Outline, OutlineEdit, OutlineSubject, StoryCommand } from "../../server/studio/api.js";
import type { CommandResult } from "../../tree/commands.js";
import { Dialog } from "../dialog.js";
import type { Session } from "../session/session.js";

export type Send = (edit: OutlineEdit) => Promise<CommandResult>;

export function sendStory(session: Session, command: StoryCommand): Promise<CommandResult> {
  const subject =
    "subject" in command ? Object.values(command.subject)[0] : "quest" in command ? command.quest : command.name;
  const what = `${subject}: ${command.op.replace(/[A-Z]/, (capital) => ` ${capital.toLowerCase()}`)}`;
  return session.write("sources", what, () => session.socket.ask("editStory", command));
}

export function senderFor(session: Session, subject: OutlineSubject, { version }: Outline): Send {
  return (edit) => sendStory(session, { ...edit, subject, version });
}

/** For a command that has no form to show its refusal in. */
export async function orTell(session: Session, work: Promise<CommandResult>): Promise<void> {
  const outcome = await work;
  if (!outcome.ok) session.tell(`Nothing was changed: ${outcome.reason}`, true);
}

interface Props {
  readonly title: string;
  readonly action: string;
  readonly label: string;
  readonly first?: string;
  readonly hint?: string;
  readonly children?: ReactNode;
  onSubmit(text: string): Promise<CommandResult>;
  onClose(): void;
}

export function TextDialog({ label, first = "", hint, children, onSubmit, ...rest }: Props) {
  const shown = first.replaceAll("\n", " ");
  const [text, setText] = useState(shown);
  return (
    <Dialog {...rest} onSubmit={() => onSubmit(text === shown ? first : text.trim())}>
      <label className="labelled">
        {label}
        <input value={text} placeholder={hint} spellCheck={false} onChange={({ target }) => setText(target.value)} />
      </label>
      {children}
    </Dialog>
  );
}

const FormContext = createContext((_form: ReactNode) => {});

/** A form outlasts its row, and stays with the text that it was opened on. So a file that changes meanwhile refuses it. */
export function FormHost({ children }: { children: ReactNode }) {
  const [form, show] = useState<ReactNode>();
  return (
    <FormContext value={show}>
      {children}
      {form}
    </FormContext>
  );
}

/** A button that opens a form. */
export function Opener({
  label,
  name,
  form,
  ...rest
}: { label: ReactNode; name?: string; form(onClose: () => void): ReactNode } & Pick<
  React.ComponentProps<"button">,
  "className" | "disabled"
>) {
  const show = use(FormContext);
  return (
    <button type="button" aria-label={name} title={name} {...rest} onClick={() => show(form(() => show(null)))}>
      {label}
    </button>
  );
}
