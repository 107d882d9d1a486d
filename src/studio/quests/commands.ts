// Sends the quest editor's commands to the watcher.
import type { MouseEvent } from "react";
import type { Outline, OutlineEdit, OutlineSubject, QuestCommand } from "../../server/studio/api.js";
import type { CommandResult } from "../../tree/commands.js";
import type { Session } from "../session/session.js";

export type Send = (edit: OutlineEdit) => Promise<CommandResult>;

export function sendQuestCommand(session: Session, command: QuestCommand): Promise<CommandResult> {
  const subject =
    "subject" in command ? Object.values(command.subject)[0] : "quest" in command ? command.quest : command.name;
  const description = `${subject}: ${command.op.replace(/[A-Z]/, (capital) => ` ${capital.toLowerCase()}`)}`;
  return session.write("sources", description, () => session.socket.ask("editStory", command));
}

/** Returns a function that edits one quest or script. Its edits carry the version of the outline on the screen. */
export function senderFor(session: Session, subject: OutlineSubject, { version }: Outline): Send {
  return (edit) => sendQuestCommand(session, { ...edit, subject, version });
}

/** Shows a command's refusal in a toast, for a command that has no dialog to show it in. */
export async function toastIfRefused(session: Session, work: Promise<CommandResult>): Promise<void> {
  const outcome = await work;
  if (!outcome.ok) session.showToast(`Nothing was changed: ${outcome.reason}`, true);
}

/**
 * Returns the click handler of a button that edits at once. It ignores the second click of a double click, since by
 * then the button may belong to another item.
 */
export function editOnClick(session: Session, edit: () => Promise<CommandResult>): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail <= 1) void toastIfRefused(session, edit());
  };
}
