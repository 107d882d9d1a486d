// A running game shows the progress of all its quests to tools as one read-only object.

/** The id of the object whose value has a `QuestProgress` under each quest's name. */
export const QUEST_PROGRESS_ID = "World/Story:quests";

export interface QuestProgress {
  readonly status: "waiting" | "active" | "finished" | "off";
  readonly state?: string | undefined;
  readonly error?: string | undefined;
}
