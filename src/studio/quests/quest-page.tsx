// The page of one quest: its states, with its panel and its source text beside them.
import { SCRIPT_TYPE } from "../../runtime/format/bytecode/bytecode.js";
import { Source } from "../preview/source.js";
import { DiagnosticList } from "../problems.js";
import { useSession } from "../session/hooks.js";
import { hrefOf } from "../session/route.js";
import { useOutline, useProgress } from "./outline.js";
import { Progress } from "./progress.js";
import { QuestPanel } from "./quest-panel.js";
import { QuestSide } from "./quest-side.js";
import { States } from "./states.js";

export function QuestPage({ name, line }: { name: string; line: number }) {
  const { outline, isMissing } = useOutline({ quest: name });
  const progress = useProgress()?.[name];
  return (
    <div className="columns">
      <main className="page">
        <p className="crumbs">
          <a href={hrefOf("quests", name)}>← All quests</a> <span className="quiet">/ {name}</span>
        </p>
        <Progress name={name} progress={progress} />
        {isMissing ? (
          <MissingQuest name={name} />
        ) : (
          <States subject={{ quest: name }} line={line} activeState={progress?.state} />
        )}
      </main>
      {outline && (
        <QuestSide>
          <QuestPanel name={name} page="quest" />
          <Source query={{ file: outline.file, line: line || outline.top.line, column: 1 }} />
        </QuestSide>
      )}
    </div>
  );
}

/** A quest is also missing while its file cannot be parsed, so the scripts' errors are shown. */
function MissingQuest({ name }: { name: string }) {
  const all = useSession().summary?.diagnostics ?? [];
  const errors = all.filter(({ id, severity }) => severity === "error" && id?.startsWith(`${SCRIPT_TYPE}:`));
  return (
    <>
      <h1>There is no quest {name}</h1>
      {errors.length > 0 && <p className="quiet">One of these errors may hide it.</p>}
      <DiagnosticList diagnostics={errors} />
    </>
  );
}
