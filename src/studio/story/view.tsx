// How actions are shown, and the parts that actions and conditions share.
import type { ReactNode } from "react";
import type { AssetDiagnostic, Item } from "../../server/studio/api.js";
import { Icon } from "../icons.js";
import { useSession } from "../session/hooks.js";

type Choice = "showsCode" | "hidesProgrammers";

export function isChosen(choice: Choice): boolean {
  return localStorage.getItem(`gamebake-${choice}`) === "true";
}

export function ViewSwitches() {
  const session = useSession();
  const toggle = (choice: Choice, label: string) => (
    <label>
      <input
        type="checkbox"
        checked={isChosen(choice)}
        onChange={({ target }) => {
          localStorage.setItem(`gamebake-${choice}`, String(target.checked));
          session.changed();
        }}
      />{" "}
      {label}
    </label>
  );
  return (
    <div className="switches quiet">
      {toggle("showsCode", "As code")}
      {toggle("hidesProgrammers", "Hide programmers' code")}
    </div>
  );
}

export function within(
  { line, lastLine }: Pick<Item, "line" | "lastLine">,
  problems: readonly AssetDiagnostic[],
): AssetDiagnostic[] {
  return problems.filter((problem) => problem.line >= line && problem.line <= lastLine);
}

export function Faults({ problems }: { problems: readonly AssetDiagnostic[] }) {
  return problems.map((problem) => (
    <p key={JSON.stringify(problem)} className={`fault ${problem.severity}`}>
      {problem.message}
      {problem.notes.map(({ message, line }) => `; ${message}${line ? ` (line ${line})` : ""}`)}
    </p>
  ));
}

export function ItemText({ item: { deed, sentence, source, comment } }: { item: Item }) {
  return (
    <div className="item-text">
      {comment && <small className="quiet">{comment}</small>}
      {!deed ? <Code>{source}</Code> : isChosen("showsCode") ? <code>{source}</code> : <span>{sentence}</span>}
    </div>
  );
}

export function Code({ children }: { children: ReactNode }) {
  return (
    <code className="programmers" title="A programmer's code. It is changed only in the text.">
      <Icon name="lock" /> {children}
    </code>
  );
}

/** Says how many are hidden, so that a list is not taken for whole. */
export function Hidden({ count }: { count: number }) {
  return (
    count > 0 && <li className="quiet hidden-code">{count === 1 ? "1 piece" : `${count} pieces`} of code hidden</li>
  );
}
