// The Quests tab, which draws every quest as a box below the quests that it waits for.
import { useState } from "react";
import type { QuestSummary } from "../../server/studio/api.js";
import { IconButton } from "../icons.js";
import { useQuery, useSession } from "../session/hooks.js";
import { hrefOf, navigate } from "../session/route.js";
import { editOnClick, sendQuestCommand, toastIfRefused } from "./commands.js";
import { type Arrow, type Box, Diagram } from "./diagram.js";
import { TextDialog } from "./dialogs.js";
import { ViewSwitches } from "./items.js";
import { useProgress } from "./outline.js";
import { QuestPanel, SectorField } from "./quest-panel.js";
import { QuestSide } from "./quest-side.js";

/** The most quests that are drawn at once. A larger graph takes too long to lay out. */
const MOST_DRAWN = 300;
const EVERY_SECTOR = "/";

/** Where a new quest goes: it waits for the quests in `after`, and those in `before` wait for it. */
interface Insertion {
  readonly after: readonly string[];
  readonly before: readonly string[];
}

export function QuestsPage({ selected }: { selected: string }) {
  const session = useSession();
  const allQuests = useQuery("quests", null).value;
  const progress = useProgress();
  const [insertion, setInsertion] = useState<Insertion>();
  const [chosenSector, setSector] = useState<string>();
  if (!allQuests) return null;
  const current = allQuests.find(({ name }) => name === selected);
  const sector =
    chosenSector ?? (allQuests.length > MOST_DRAWN ? ((current ?? allQuests[0])?.sector ?? "") : EVERY_SECTOR);
  const candidates = sector === EVERY_SECTOR ? allQuests : withNeighbours(allQuests, sector);
  const drawn = candidates.slice(0, MOST_DRAWN);
  const names = new Set(drawn.map(({ name }) => name));
  const relink = (op: "link" | "unlink", after: string, quest: string) =>
    sendQuestCommand(session, { op, subject: { quest }, after });

  const boxes = drawn.map(({ name, sector: group, description, isOff }): Box => {
    const diagnostics = session.summary?.diagnostics.filter(({ quest }) => quest === name) ?? [];
    const { status, state, error } = progress?.[name] ?? {};
    const severity = error ? "error" : diagnostics[0]?.severity;
    const content = (
      <button
        type="button"
        className={`box quest ${[severity, isOff && "off", status].filter(Boolean).join(" ")}`}
        title={[description, error, ...diagnostics.map(({ message }) => message)].filter(Boolean).join("\n")}
        data-quest={name}
        aria-pressed={name === selected}
        onClick={() => navigate(hrefOf("quests", name))}
        onDoubleClick={() => navigate(hrefOf("quest", name))}
      >
        <b>{name}</b>
        {severity && <span className={`count ${severity}`}>{diagnostics.length || "!"}</span>}
        <small>
          {isOff
            ? "switched off"
            : status === "active"
              ? `playing ${state ?? ""}`
              : status === "finished"
                ? "✓ finished"
                : description}
        </small>
      </button>
    );
    return { id: name, group, width: Math.max(190, name.length * 8.5 + 50), height: 52, content };
  });
  const arrows = drawn.flatMap(({ name: to, needs }) =>
    [...new Set(needs.map(({ name }) => name))]
      .filter((from) => names.has(from))
      .map((from): Arrow => {
        const isPlain = needs.some((need) => need.name === from && need.isPlain);
        const label = isPlain && (
          <>
            <IconButton
              icon="plus"
              label={`Insert a quest between ${from} and ${to}`}
              onClick={() => setInsertion({ after: [from], before: [to] })}
            />
            <IconButton
              icon="close"
              label={`Unlink ${from} and ${to}`}
              onClick={editOnClick(session, () => relink("unlink", from, to))}
            />
          </>
        );
        return { from, to, label, labelWidth: 48, isFaint: !isPlain };
      }),
  );
  return (
    <div className="columns">
      <main className="story">
        <div className="bar">
          <button type="button" onClick={() => setInsertion({ after: current ? [selected] : [], before: [] })}>
            {current ? `New quest after ${selected}` : "New quest"}
          </button>
          <select aria-label="Sectors shown" value={sector} onChange={({ target }) => setSector(target.value)}>
            <option value={EVERY_SECTOR}>Every sector</option>
            {[...new Set(allQuests.map((quest) => quest.sector))].sort().map((each) => (
              <option key={each} value={each}>
                {each || "No sector"}
              </option>
            ))}
          </select>
          {candidates.length > drawn.length && (
            <span className="fault warning">Only the first {MOST_DRAWN} are drawn.</span>
          )}
        </div>
        <Diagram
          boxes={boxes}
          arrows={arrows}
          isDownward
          onConnect={(from, to) => toastIfRefused(session, relink("link", from, to))}
        />
      </main>
      <QuestSide>
        {current ? (
          <>
            <QuestPanel key={selected} name={selected} page="quests" progress={progress?.[selected]} />
            <div className="quest-panel">
              <ViewSwitches />
            </div>
          </>
        ) : (
          <div className="quest-panel quiet">
            <h2>{allQuests.length === 0 ? "There are no quests yet" : "Choose a quest"}</h2>
            <p>
              A quest starts when those above it are finished. To link two, drag from the dot under one to the other.
              The + on a link inserts a quest there.
            </p>
          </div>
        )}
      </QuestSide>
      {insertion && (
        <NewQuestDialog insertion={insertion} allQuests={allQuests} onClose={() => setInsertion(undefined)} />
      )}
    </div>
  );
}

/** Returns a sector's quests, and the quests of other sectors that are directly linked to them. */
function withNeighbours(allQuests: readonly QuestSummary[], sector: string): QuestSummary[] {
  const own = allQuests.filter((quest) => quest.sector === sector);
  const [names, needed] = [
    new Set(own.map(({ name }) => name)),
    new Set(own.flatMap(({ needs }) => needs.map(({ name }) => name))),
  ];
  return [
    ...own,
    ...allQuests.filter(
      ({ name, needs }) => !names.has(name) && (needed.has(name) || needs.some((need) => names.has(need.name))),
    ),
  ];
}

function NewQuestDialog({
  insertion,
  allQuests,
  onClose,
}: {
  insertion: Insertion;
  allQuests: readonly QuestSummary[];
  onClose(): void;
}) {
  const session = useSession();
  const [[after], [before]] = [insertion.after, insertion.before];
  const [sector, setSector] = useState((allQuests.find(({ name }) => name === after) ?? allQuests[0])?.sector ?? "");
  const add = async (name: string) => {
    const command = { op: "addQuest", name, sector: sector.trim(), ...insertion, expectsLinks: true } as const;
    const outcome = await sendQuestCommand(session, command);
    if (outcome.ok) navigate(hrefOf("quests", name));
    return outcome;
  };
  const title = before ? `A quest between ${after} and ${before}` : after ? `A quest after ${after}` : "A new quest";
  return (
    <TextDialog
      title={title}
      action="Add"
      label="Name"
      hint="one word, as in FindTheKey"
      onSubmit={add}
      onClose={onClose}
    >
      <SectorField allQuests={allQuests} value={sector} onChange={setSector} />
    </TextDialog>
  );
}
