// Sends the quest editor's commands to the watcher.
import type { Outline, OutlineEdit, OutlineSubject, QuestCommand } from "../../server/studio/api.js";
import type { CommandResult } from "../../tree/commands.js";
import type { Session } from "../session/session.js";

export type Send = (edit: OutlineEdit) => Promise<CommandResult>;

export function sendQuestCommand(session: Session, command: QuestCommand): Promise<CommandResult> {
  return session.write("sources", describe(command), () => session.socket.ask("editStory", command));
}

/**
 * Returns a function that edits one quest or script. Its edits carry the version of the outline on the screen. If the
 * file has changed since, an edit goes ahead only if the part that it acts on is still as it was seen.
 */
export function senderFor(session: Session, subject: OutlineSubject, seen: Outline): Send {
  return (edit) => {
    const sendFor = ({ version }: Outline) =>
      session.socket.ask<CommandResult>("editStory", { ...edit, subject, version });
    return session.write("sources", describe({ ...edit, subject }), async () => {
      const outcome = await sendFor(seen);
      const now = outcome.ok ? undefined : await session.ask("outline", subject);
      const isStillMeant = now && now.version !== seen.version && partOf(now, edit) === partOf(seen, edit);
      return isStillMeant ? sendFor(now) : outcome;
    });
  };
}

/**
 * Returns a text for the part of an outline that an edit acts on. Lines are left out, since any edit above moves them.
 */
function partOf(outline: Outline, edit: OutlineEdit): string {
  const textOf = (part: unknown) =>
    JSON.stringify([part], (name, value) => (name === "line" || name === "lastLine" ? undefined : value));
  if (!("state" in edit)) return textOf([outline.conditions, outline.isOff]);
  const level = [outline.top, ...outline.states].find(({ name }) => name === edit.state);
  if (level && "function" in edit) return textOf({ own: level.functions.find(({ name }) => name === edit.function) });
  if (edit.op === "describe") return textOf(level?.description);
  return textOf(edit.op === "removeState" ? level : !!level);
}

function describe(command: QuestCommand): string {
  const subject =
    "subject" in command ? Object.values(command.subject)[0] : "quest" in command ? command.quest : command.name;
  return `${subject}: ${command.op.replace(/[A-Z]/, (capital) => ` ${capital.toLowerCase()}`)}`;
}

/** Shows a command's refusal in a toast, for a command that has no dialog to show it in. */
export async function toastIfRefused(session: Session, work: Promise<CommandResult>): Promise<void> {
  const outcome = await work;
  if (!outcome.ok) session.showToast(`Nothing was changed: ${outcome.reason}`, true);
}

/** Returns the click handler of a button that edits at once. */
export function editOnClick(session: Session, edit: () => Promise<CommandResult>): () => void {
  return () => void toastIfRefused(session, edit());
}
