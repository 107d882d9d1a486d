// One quest or script, with all that its lists need to edit it.
import type { LevelOutline, OutlineSubject } from "../../server/studio/api.js";
import { type QuestProgress, STORY } from "../../tree/story.js";
import { useGame } from "../live-page.js";
import { useAnswer, useHandles, useSession } from "../session/hooks.js";
import type { ListContext } from "./action-list.js";
import { senderFor } from "./commands.js";

export function useOutline(subject: OutlineSubject) {
  const session = useSession();
  const { value: outline, isCurrent } = useAnswer("outline", subject);
  const story = useAnswer("story", null).value ?? [];
  const quest = "quest" in subject ? subject.quest : undefined;
  const problems =
    session.summary?.problems.filter((problem) => problem.file === outline?.file && problem.quest === quest) ?? [];
  const contextIn = (level: LevelOutline): ListContext | undefined => {
    if (!outline) return undefined;
    const own = new Map(
      [...outline.offers, ...outline.top.offers, ...level.offers].map((offer) => [
        `${offer.use === "event"} ${offer.name}`,
        offer,
      ]),
    );
    const states = outline.states.map(({ name }) => name).filter((name) => name !== level.name);
    const quests = story.map(({ name }) => name).filter((name) => name !== quest);
    const lacksChoices = ({ type }: { type: string }) =>
      (type === "State" && states.length === 0) || (type === "Quest" && quests.length === 0);
    const offers = [...own.values()].filter(({ parameters }) => !parameters.some(lacksChoices));
    return {
      send: senderFor(session, subject, outline),
      vocabulary: { offers, states, quests },
      problems,
      isReadOnly: outline.isReadOnly,
    };
  };
  return { outline, isMissing: isCurrent && !outline, story, problems, contextIn };
}

/** By name. Undefined while no game is connected. */
export function useProgress(): Readonly<Record<string, QuestProgress | undefined>> | undefined {
  const [handle] = useHandles(useGame(), [STORY]);
  return handle?.value as Record<string, QuestProgress> | undefined;
}
