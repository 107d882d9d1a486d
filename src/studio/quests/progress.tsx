// Shows how far the connected game has got in a quest, with the button that restarts the quest there.
import { type QuestProgress, restartQuestCommand } from "../../tree/quest-progress.js";
import { useSession } from "../session/hooks.js";
import { editOnClick } from "./commands.js";

export function Progress({ name, progress }: { name: string; progress: QuestProgress | undefined }) {
  const session = useSession();
  if (!progress) return null;
  const { status, state, error } = progress;
  const restart = async () => {
    const outcome = await session.apply("objects", [restartQuestCommand(name)]);
    if (outcome.ok) session.showToast(`The game has forgotten its progress in ${name}`);
    return outcome;
  };
  return (
    <p className={`progress ${error ? "fault" : status}`}>
      <span>In the game: {error ?? [status, state].filter(Boolean).join(", ")}</span>
      <button
        type="button"
        disabled={!error && (status === "waiting" || status === "off")}
        title="The game forgets this quest's progress, and starts it again when its conditions hold"
        onClick={editOnClick(session, restart)}
      >
        Restart
      </button>
    </p>
  );
}
