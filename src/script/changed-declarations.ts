// Tells which recorded queries an edit to some scripts may answer differently. Most edits change no declaration, and
// running every script's queries again would make each cost as much as the project is large.
import type { Declarations } from "./declarations.js";
import type { SymbolQuery } from "./symbol-index.js";

export class ChangedDeclarations {
  private readonly names = new Set<string | null | undefined>();
  private hasChangedSends = false;

  get isEmpty(): boolean {
    return this.names.size === 0 && !this.hasChangedSends;
  }

  /** Takes one script's declarations, before an edit and after it. */
  add(before: Declarations, after: Declarations): void {
    const [old, now] = [factsByName(before), factsByName(after)];
    for (const name of [...old.keys(), ...now.keys()]) if (old.get(name) !== now.get(name)) this.names.add(name);
    this.hasChangedSends ||= JSON.stringify(before.sends) !== JSON.stringify(after.sends);
  }

  /** Every query but `sentDuring`, which follows sends from name to name, depends only on the name that it asks for. */
  mayAffect([kind, name]: SymbolQuery): boolean {
    return kind === "sentDuring" ? this.hasChangedSends : this.names.has(name);
  }
}

/** Returns all that queries can learn of each name from one script, as text. */
function factsByName({ bindings, variables, functions, quests, sent, skippedNames }: Declarations) {
  const facts = new Map<string, string>();
  const add = (name: string, fact: unknown) => facts.set(name, (facts.get(name) ?? "") + JSON.stringify(fact));
  for (const each of [...bindings.map(({ binding }) => binding), ...variables, ...functions]) add(each.name, each);
  for (const { name } of quests) add(name, "quest");
  for (const name of sent) add(name, "sent");
  for (const name of skippedNames) add(name, "skipped");
  return facts;
}
