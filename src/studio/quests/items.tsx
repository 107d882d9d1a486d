// The components that lists of actions and of conditions share, and the user's preferences for how they are shown.
import type { ReactNode } from "react";
import type { AssetDiagnostic, OutlineItem } from "../../server/studio/api.js";
import { Icon } from "../icons.js";
import { useSession } from "../session/hooks.js";

type Preference = "showsCode" | "hidesProgrammers";

export function isPreferred(preference: Preference): boolean {
  return localStorage.getItem(`gamebake-${preference}`) === "true";
}

export function ViewSwitches() {
  const session = useSession();
  const toggle = (preference: Preference, label: string) => (
    <label>
      <input
        type="checkbox"
        checked={isPreferred(preference)}
        onChange={({ target }) => {
          localStorage.setItem(`gamebake-${preference}`, String(target.checked));
          session.notify();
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

/** Returns the diagnostics that lie on an item's lines. */
export function diagnosticsWithin(
  { line, lastLine }: Pick<OutlineItem, "line" | "lastLine">,
  diagnostics: readonly AssetDiagnostic[],
): AssetDiagnostic[] {
  return diagnostics.filter((diagnostic) => diagnostic.line >= line && diagnostic.line <= lastLine);
}

export function DiagnosticMessages({ diagnostics }: { diagnostics: readonly AssetDiagnostic[] }) {
  return diagnostics.map((diagnostic) => (
    <p key={JSON.stringify(diagnostic)} className={`fault ${diagnostic.severity}`}>
      {diagnostic.message}
      {diagnostic.notes.map(({ message, line }) => `; ${message}${line ? ` (line ${line})` : ""}`)}
    </p>
  ));
}

export function ItemText({ item }: { item: OutlineItem }) {
  const { sentence, source, comment } = item;
  return (
    <div className="item-text">
      {comment && <small className="quiet">{comment}</small>}
      {!item.knownCall ? (
        <Code>{source}</Code>
      ) : isPreferred("showsCode") ? (
        <code>{source}</code>
      ) : (
        <span>{sentence}</span>
      )}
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

/** Says how many items are hidden, so that the list is not mistaken for the whole. */
export function HiddenCount({ count }: { count: number }) {
  return (
    count > 0 && <li className="quiet hidden-code">{count === 1 ? "1 piece" : `${count} pieces`} of code hidden</li>
  );
}
