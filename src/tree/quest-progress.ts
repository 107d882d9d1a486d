// A running game shows the progress of all its quests to tools as one object.
import type { ValueCommand } from "./commands.js";

/** The id of the object whose value has a `QuestProgress` under each quest's name. */
export const QUEST_PROGRESS_ID = "World/Story:quests";

export interface QuestProgress {
  readonly status: "waiting" | "active" | "finished" | "off";
  readonly state?: string | undefined;
  readonly error?: string | undefined;
}

/** Returns the command that makes a game forget a quest's progress, and start the quest again. */
export function restartQuestCommand(name: string): ValueCommand {
  return { op: "call", id: QUEST_PROGRESS_ID, path: ["restart"], value: { quest: name } };
}
