// The page of one quest: its states, with its panel and its source text beside them.
import { Source } from "../preview/source.js";
import { hrefOf } from "../session/route.js";
import { useOutline, useProgress } from "./outline.js";
import { QuestPanel } from "./quest-panel.js";
import { States } from "./states.js";

export function QuestPage({ name, line }: { name: string; line: number }) {
  const { outline, isMissing } = useOutline({ quest: name });
  const progress = useProgress()?.[name];
  return (
    <div className="columns">
      <main className="page">
        <p className="crumbs">
          <a href={hrefOf("quests", name)}>← All quests</a>
        </p>
        {isMissing ? (
          <h1>There is no quest {name}</h1>
        ) : (
          <States subject={{ quest: name }} line={line} activeState={progress?.state} />
        )}
      </main>
      {outline && (
        <aside className="side">
          <QuestPanel name={name} page="quest" progress={progress} />
          <Source query={{ file: outline.file, line: line || outline.top.line, column: 1 }} />
        </aside>
      )}
    </div>
  );
}
