// The panel for a quest as a whole: its name, description and sector, and the conditions on which it starts.
import { useState } from "react";
import type { QuestCommand, QuestSummary } from "../../server/studio/api.js";
import type { QuestProgress } from "../../tree/quest-progress.js";
import { Dialog } from "../dialog.js";
import { Picker } from "../picker.js";
import { useSession } from "../session/hooks.js";
import { hrefOf, navigate } from "../session/route.js";
import { editOnClick, sendQuestCommand } from "./commands.js";
import { Conditions } from "./conditions.js";
import { DialogButton, TextDialog } from "./dialogs.js";
import { DiagnosticMessages } from "./items.js";
import { useOutline } from "./outline.js";
import { Progress } from "./progress.js";

export function QuestPanel({
  name,
  page,
  progress,
}: {
  name: string;
  page: "quest" | "quests";
  progress?: QuestProgress | undefined;
}) {
  const session = useSession();
  const { outline, isOutdated, allQuests, diagnostics, nearbyDiagnostics, contextIn } = useOutline({ quest: name });
  const quest = allQuests.find((each) => each.name === name);
  const context = outline && contextIn(outline.top);
  if (!outline || !quest || !context) return null;
  const { isReadOnly: disabled, send } = context;
  const { version, top } = outline;
  const sendAndGo = async (command: QuestCommand, href: string) => {
    const outcome = await sendQuestCommand(session, command);
    if (outcome.ok) navigate(href);
    return outcome;
  };
  return (
    <section className="quest-panel" aria-label={name} aria-busy={isOutdated}>
      <h1>{name}</h1>
      <p className="quiet">{top.description}</p>
      <Progress name={name} progress={progress} />
      <div className="buttons">
        {page === "quests" && (
          <button type="button" className="primary" onClick={() => navigate(hrefOf("quest", name))}>
            Open
          </button>
        )}
        <DialogButton
          label="Rename"
          disabled={disabled}
          dialog={(onClose) => (
            <TextDialog
              title={`Rename ${name}`}
              action="Rename"
              label="Name"
              initialText={name}
              onSubmit={(to) => sendAndGo({ op: "renameQuest", quest: name, name: to }, hrefOf(page, to))}
              onClose={onClose}
            >
              <p className="caution">
                Saves and running games know a quest by its name, so to them a renamed quest is a new one. Players who
                began or finished {name} play it again from the start, and quests that have yet to start after it wait
                for that. To keep their progress, keep the name and use Describe.
              </p>
            </TextDialog>
          )}
        />
        <DialogButton
          label="Describe"
          disabled={disabled}
          dialog={(onClose) => (
            <TextDialog
              title={`Describe ${name}`}
              action="Save"
              label="Description"
              initialText={top.description}
              onSubmit={(text) => send({ op: "describe", state: "", text })}
              onClose={onClose}
            />
          )}
        />
        <DialogButton
          label="Move"
          disabled={disabled}
          dialog={(onClose) => <MoveDialog quest={quest} allQuests={allQuests} onClose={onClose} />}
        />
        <button
          type="button"
          disabled={disabled}
          onClick={editOnClick(session, () => send({ op: "switchQuest", isOff: !outline.isOff }))}
        >
          Switch {outline.isOff ? "on" : "off"}
        </button>
        <button
          type="button"
          disabled={disabled}
          onClick={editOnClick(session, () => sendAndGo({ op: "removeQuest", quest: name, version }, hrefOf("quests")))}
        >
          Remove
        </button>
      </div>
      {page === "quests" && <DiagnosticMessages diagnostics={[...diagnostics, ...nearbyDiagnostics]} />}
      <Conditions conditions={outline.conditions} context={context} />
    </section>
  );
}

export function SectorField({
  allQuests,
  value,
  onChange,
}: {
  allQuests: readonly QuestSummary[];
  value: string;
  onChange(sector: string): void;
}) {
  const sectors = [...new Set(allQuests.map(({ sector }) => sector))].filter(Boolean).sort();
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
  allQuests,
  onClose,
}: {
  quest: QuestSummary;
  allQuests: readonly QuestSummary[];
  onClose(): void;
}) {
  const session = useSession();
  const [sector, setSector] = useState(quest.sector);
  return (
    <Dialog
      title={`Move ${quest.name}`}
      action="Move"
      onSubmit={() => sendQuestCommand(session, { op: "moveQuest", quest: quest.name, sector: sector.trim() })}
      onClose={onClose}
    >
      <SectorField allQuests={allQuests} value={sector} onChange={setSector} />
    </Dialog>
  );
}
