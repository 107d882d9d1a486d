// A running game shows the progress of all its quests to tools as one object.
import type { ValueCommand } from "./commands.js";

/** The id of the object whose value has a `QuestProgress` under each quest's name. */
export const QUEST_PROGRESS_ID = "World/Story:quests";

/** The method of that object that restarts a quest. */
export const RESTART_METHOD = "restart";

export interface QuestProgress {
  readonly status: "waiting" | "active" | "finished" | "off";
  readonly state?: string | undefined;
  readonly error?: string | undefined;
}

/** Returns the command that makes a game forget a quest's progress, and start it again once its `When` holds. */
export function restartQuestCommand(name: string): ValueCommand {
  return { op: "call", id: QUEST_PROGRESS_ID, path: [RESTART_METHOD], value: { quest: name } };
}
