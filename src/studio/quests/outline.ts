// The hooks that fetch a quest's or a script's outline, with what its lists need for editing, and the quests' progress
// in a running game.
import type { AssetDiagnostic, LevelOutline, OutlineSubject } from "../../server/studio/api.js";
import { QUEST_PROGRESS_ID, type QuestProgress } from "../../tree/quest-progress.js";
import { useGame } from "../session/game.js";
import { useHandles, useQuery, useSession } from "../session/hooks.js";
import type { ListContext } from "./action-list.js";
import { senderFor } from "./commands.js";

export function useOutline(subject: OutlineSubject) {
  const session = useSession();
  const { value: outline, isCurrent, isOutdated } = useQuery("outline", subject);
  const allQuests = useQuery("quests", null).value ?? [];
  const quest = "quest" in subject ? subject.quest : undefined;
  const inFile = session.summary?.diagnostics.filter(({ file }) => file === outline?.file) ?? [];
  const diagnostics = inFile.filter((diagnostic) => diagnostic.quest === quest);
  // A script's page stands for its whole file. A quest is read-only while any part of its file has a syntax error.
  const isRelevant = ({ severity }: AssetDiagnostic) => !quest || (outline?.isReadOnly && severity === "error");
  const nearbyDiagnostics = inFile.filter((diagnostic) => diagnostic.quest !== quest && isRelevant(diagnostic));
  const contextIn = (level: LevelOutline): ListContext | undefined => {
    if (!outline) return undefined;
    // A function of an inner level hides an outer one of the same name.
    const inScope = new Map(
      [...outline.templates, ...outline.top.templates, ...level.templates].map((callable) => [
        `${callable.use === "event"} ${callable.name}`,
        callable,
      ]),
    );
    const states = outline.states.map(({ name }) => name).filter((name) => name !== level.name);
    const quests = allQuests.map(({ name }) => name).filter((name) => name !== quest);
    const lacksChoices = ({ type }: { type: string }) =>
      (type === "State" && states.length === 0) || (type === "Quest" && quests.length === 0);
    const templates = [...inScope.values()].filter(({ parameters }) => !parameters.some(lacksChoices));
    return {
      send: senderFor(session, subject, outline),
      vocabulary: { templates, states, quests },
      diagnostics,
      isReadOnly: outline.isReadOnly,
    };
  };
  return {
    outline,
    isMissing: isCurrent && !outline,
    isOutdated,
    allQuests,
    diagnostics,
    nearbyDiagnostics,
    contextIn,
  };
}

/** Returns each quest's progress by the quest's name, or undefined while no game is connected. */
export function useProgress(): Readonly<Record<string, QuestProgress | undefined>> | undefined {
  const [handle] = useHandles(useGame(), [QUEST_PROGRESS_ID]);
  return handle?.value as Record<string, QuestProgress> | undefined;
}
