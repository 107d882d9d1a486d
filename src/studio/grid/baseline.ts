// A `Baseline` is what the user saw in a field when a gesture began: at the first key, the press on a slider or the
// opening of a dialog. An edit is saved through its baseline, and is refused if the field has changed since.
import { describePath, valueAt } from "../../runtime/format/data/paths.js";
import { type Command, type CommandResult, isValueCommand, type ValueCommand } from "../../tree/commands.js";
import { withAssignment } from "../../tree/edits.js";
import { areEqual, type Handle } from "../../tree/handle.js";
import type { Tree } from "../../tree/tree.js";
import { describeCommands } from "../session/describe.js";
import { keepOpen } from "../session/open-objects.js";
import type { EditTarget, Session } from "../session/session.js";
import { type ConflictKind, changeBetween, type FieldSnapshot, snapshotOf } from "./conflict.js";

/** How often an edit is sent, if each time another part of its asset turns out to have just changed. */
const MOST_ATTEMPTS = 3;

/**
 * Leads from an asset's value to the value that one of this page's own edits made of it. A fast user begins a gesture
 * before the last one is saved, and their own edit must not count as a conflict.
 */
const ownEdits = new WeakMap<object, unknown>();

export class Baseline {
  private readonly tree: Tree | undefined;
  private readonly seen: FieldSnapshot;
  /** The field as this baseline's own edit left it, once that is saved. */
  private saved: FieldSnapshot | undefined;

  /**
   * `target` is undefined for a draft, which nobody else can change. `earlier` is the baseline of an edit of the same
   * field that is still being saved, and whose result the user already sees.
   */
  constructor(
    private readonly session: Session,
    private readonly target: EditTarget | undefined,
    private readonly handle: Handle,
    private readonly earlier?: Baseline,
  ) {
    this.tree = target && session[target];
    this.seen = snapshotOf(this.tree, handle);
  }

  /** How someone else has changed the field since. A game's values never rest, so only order counts there. */
  get change(): ConflictKind | undefined {
    const known = this.expected.map((each) => ({ ...each, whole: afterOwnEdits(each.whole) }));
    const change = changeBetween(known, snapshotOf(this.tree, this.handle));
    return change === "value" && this.target === "objects" ? undefined : change;
  }

  /**
   * Saves one edit, unless the field has changed. `commandsOf` is called when the edit's turn comes, so that it sees
   * the result of the edits that were queued before.
   */
  save(commandsOf: () => readonly Command[]): Promise<CommandResult> {
    const { session, target, tree } = this;
    if (!target || !tree) return this.handle.apply(commandsOf());
    return session.write(target, describeCommands(commandsOf()), async () => {
      // The user may have left the asset by now.
      const ids = this.seen.map(({ id }) => id);
      const release = keepOpen(tree, ids);
      try {
        await tree.open(...ids);
        return await this.send(tree, commandsOf, MOST_ATTEMPTS);
      } finally {
        release();
      }
    });
  }

  private get expected(): FieldSnapshot {
    return this.earlier ? (this.earlier.saved ?? this.earlier.expected) : this.seen;
  }

  private async send(tree: Tree, commandsOf: () => readonly Command[], attempts: number): Promise<CommandResult> {
    if (this.change) return { ok: false, reason: this.describeChange() };
    const commands = commandsOf();
    // An earlier edit may have left nothing to do, and a game would keep even that as a step for undo.
    if (commands.length === 0) return { ok: true, result: [] };
    const edits = commands.filter(isValueCommand).map((edit) => ({ edit, before: tree.stateOf(edit.id)?.value }));
    // The watcher may know of a save that this page has not heard of yet, so it checks the values too.
    const expectations = this.target === "sources" ? edits.map(({ edit, before }) => expectationOf(edit, before)) : [];
    const outcome = await tree.apply([...expectations, ...commands]);
    const changed = edits.filter(({ edit, before }) => tree.stateOf(edit.id)?.value !== before);
    if (outcome.ok) for (const { edit, before } of changed) noteOwnEdit(edit, before, tree.stateOf(edit.id)?.value);
    if (outcome.ok) this.saved = snapshotOf(tree, this.handle);
    const wasStale = !outcome.ok && this.target === "sources" && changed.length > 0;
    return wasStale && attempts > 1 ? this.send(tree, commandsOf, attempts - 1) : outcome;
  }

  private describeChange(): string {
    const field = describePath(this.seen[0]?.path ?? []) || "the asset";
    const what =
      this.change === "order" ? `the list has changed, so ${field} may be another item` : `${field} has changed`;
    return `${what}; look at it again first`;
  }
}

/** An index names an item only in the list as it was, so an edit inside a list expects the whole list. */
function expectationOf({ id, path: edited }: ValueCommand, whole: unknown): Command {
  const firstIndex = edited.findIndex((step) => typeof step === "number");
  const path = firstIndex < 0 ? edited : edited.slice(0, firstIndex);
  return { op: "expect", id, path, value: valueAt(whole, path) };
}

/** Notes an edit that replaced one plain value, if nothing else came with it. Any other edit may have moved items. */
function noteOwnEdit(edit: ValueCommand, before: unknown, after: unknown): void {
  const { path } = edit;
  const [old, value] = [valueAt(before, path), valueAt(after, path)];
  if (!isObject(before) || isObject(old) || "index" in edit) return;
  // A file without types may read a number back as text.
  if (edit.op === "set" && String(edit.value) !== String(value)) return;
  const isNewItem = path.some(
    (step, i) => typeof step === "number" && valueAt(before, path.slice(0, i + 1)) === undefined,
  );
  if (!isNewItem && areEqual(withAssignment(before, { path, value }), after)) ownEdits.set(before, after);
}

function afterOwnEdits(whole: unknown): unknown {
  let latest = whole;
  while (isObject(latest) && ownEdits.has(latest)) latest = ownEdits.get(latest);
  return latest;
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
