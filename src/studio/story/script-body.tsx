// A script as an asset: the quests in its file, and its own states.
import { ProblemList } from "../problems.js";
import { hrefOf } from "../session/route.js";
import { useOutline } from "./outline.js";
import { States } from "./states.js";

export function ScriptBody({ script, file, line }: { script: string; file: string | undefined; line: number }) {
  const { outline, isMissing, story, problems } = useOutline({ script });
  const quests = story.filter((quest) => quest.file === file);
  const hasOwn = !!outline && outline.states.length + outline.top.functions.length + outline.top.variables.length > 0;
  if (isMissing) return <p className="fault">This file cannot be read as a script. The problems say why.</p>;
  return (
    <>
      <p className="cards">
        {quests.map(({ name }) => (
          <a key={name} href={hrefOf("quest", name)}>
            <span className="quiet">Quest</span> <b>{name}</b>
          </a>
        ))}
      </p>
      {hasOwn || quests.length === 0 ? (
        <States subject={{ script }} line={line} />
      ) : (
        <ProblemList problems={problems} />
      )}
    </>
  );
}
