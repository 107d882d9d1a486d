// The object by which a running game shows how far its quests have come.

/** Its value has a `QuestProgress` for each quest's name. */
export const STORY = "World/Story:quests";

export interface QuestProgress {
  readonly status: "waiting" | "active" | "finished" | "off";
  readonly state?: string | undefined;
  readonly error?: string | undefined;
}
