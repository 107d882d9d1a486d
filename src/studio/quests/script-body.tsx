// The view of a script on the asset page: links to the quests in its file, and the script's own states.
import { DiagnosticList } from "../problems.js";
import { useSession } from "../session/hooks.js";
import { hrefOf } from "../session/route.js";
import { useOutline } from "./outline.js";
import { States } from "./states.js";

interface ScriptBodyProps {
  readonly assetKey: string;
  readonly file: string | undefined;
  readonly line: number;
}

export function ScriptBody({ assetKey: script, file, line }: ScriptBodyProps) {
  const { outline, isMissing, allQuests } = useOutline({ script });
  const diagnostics = useSession().summary?.diagnostics.filter((diagnostic) => diagnostic.file === file) ?? [];
  const quests = allQuests.filter((quest) => quest.file === file);
  const hasOwnCode =
    !!outline && outline.states.length + outline.top.functions.length + outline.top.variables.length > 0;
  if (isMissing)
    return (
      <>
        <p className="fault">This file cannot be read as a script.</p>
        <DiagnosticList diagnostics={diagnostics} />
      </>
    );
  return (
    <>
      <p className="cards">
        {quests.map(({ name }) => (
          <a key={name} href={hrefOf("quest", name)}>
            <span className="quiet">Quest</span> <b>{name}</b>
          </a>
        ))}
      </p>
      {hasOwnCode || quests.length === 0 ? (
        <States subject={{ script }} line={line} />
      ) : (
        <DiagnosticList diagnostics={diagnostics} />
      )}
    </>
  );
}
