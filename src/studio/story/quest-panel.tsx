// One quest as a whole: its name, its sector, and when it starts.
import { useState } from "react";
import type { QuestSummary, StoryCommand } from "../../server/studio/api.js";
import type { QuestProgress } from "../../tree/story.js";
import { Dialog } from "../dialog.js";
import { Picker } from "../picker.js";
import { useSession } from "../session/hooks.js";
import { go, hrefOf } from "../session/route.js";
import { Opener, orTell, sendStory, TextDialog } from "./commands.js";
import { Conditions } from "./conditions.js";
import { useOutline } from "./outline.js";
import { Faults } from "./view.js";

export function QuestPanel({
  name,
  page,
  progress,
}: {
  name: string;
  page: "quest" | "quests";
  progress: QuestProgress | undefined;
}) {
  const session = useSession();
  const { outline, story, problems, contextIn } = useOutline({ quest: name });
  const quest = story.find((each) => each.name === name);
  const context = outline && contextIn(outline.top);
  if (!outline || !quest || !context) return null;
  const { isReadOnly: disabled, send } = context;
  const sendAndGo = async (command: StoryCommand, href: string) => {
    const outcome = await sendStory(session, command);
    if (outcome.ok) go(href);
    return outcome;
  };
  return (
    <section className="quest-panel" aria-label={name}>
      <h1>{name}</h1>
      <p className="quiet">{quest.description}</p>
      {progress && (
        <p className={`progress ${progress.status}`}>
          In the game: {progress.error ?? [progress.status, progress.state].filter(Boolean).join(", ")}
        </p>
      )}
      <div className="buttons">
        {page === "quests" && (
          <button type="button" className="primary" onClick={() => go(hrefOf("quest", name))}>
            Open
          </button>
        )}
        <Opener
          label="Rename"
          disabled={disabled}
          form={(onClose) => (
            <TextDialog
              title={`Rename ${name}`}
              action="Rename"
              label="Name"
              first={name}
              onSubmit={(to) => sendAndGo({ op: "renameQuest", quest: name, name: to }, hrefOf(page, to))}
              onClose={onClose}
            />
          )}
        />
        <Opener
          label="Describe"
          disabled={disabled}
          form={(onClose) => (
            <TextDialog
              title={`Describe ${name}`}
              action="Save"
              label="Description"
              first={quest.description}
              onSubmit={(text) => send({ op: "describe", state: "", text })}
              onClose={onClose}
            />
          )}
        />
        <Opener
          label="Move"
          disabled={disabled}
          form={(onClose) => <MoveDialog quest={quest} story={story} onClose={onClose} />}
        />
        <button
          type="button"
          disabled={disabled}
          onClick={() => orTell(session, send({ op: "switchQuest", isOff: !outline.isOff }))}
        >
          Switch {outline.isOff ? "on" : "off"}
        </button>
        <button
          type="button"
          disabled={disabled}
          onClick={() => orTell(session, sendAndGo({ op: "removeQuest", quest: name }, hrefOf("quests")))}
        >
          Remove
        </button>
      </div>
      {page === "quests" && <Faults problems={problems} />}
      <Conditions conditions={outline.conditions} context={context} />
    </section>
  );
}

export function SectorField({
  story,
  value,
  onChange,
}: {
  story: readonly QuestSummary[];
  value: string;
  onChange(sector: string): void;
}) {
  const sectors = [...new Set(story.map(({ sector }) => sector))].filter(Boolean).sort();
  const useSectors = (search?: string) =>
    search === undefined ? [] : sectors.filter((each) => each.includes(search) && each !== search);
  return (
    <div className="labelled sector-field">
      Sector
      <Picker
        aria-label="Sector"
        placeholder="a folder, new or old"
        value={value}
        useChoices={useSectors}
        onPick={onChange}
        onChange={({ target }) => onChange(target.value)}
      />
    </div>
  );
}

function MoveDialog({
  quest,
  story,
  onClose,
}: {
  quest: QuestSummary;
  story: readonly QuestSummary[];
  onClose(): void;
}) {
  const session = useSession();
  const [sector, setSector] = useState(quest.sector);
  return (
    <Dialog
      title={`Move ${quest.name}`}
      action="Move"
      onSubmit={() => sendStory(session, { op: "moveQuest", quest: quest.name, sector: sector.trim() })}
      onClose={onClose}
    >
      <SectorField story={story} value={sector} onChange={setSector} />
    </Dialog>
  );
}
