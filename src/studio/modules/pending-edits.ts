// Holds what a project's widget has set until it is saved. The sets of one gesture become one edit, which goes through
// a `Baseline` as any field's does. Meanwhile the widget reads its own values back.
import { type Path, valueAt } from "../../runtime/format/data/paths.js";
import { withAssignment } from "../../tree/edits.js";
import type { Baseline } from "../grid/baseline.js";
import type { GridField } from "../grid/context.js";
import type { GestureListener } from "./gestures.js";
import { commandsFor, startsWith, type WidgetSet } from "./set-commands.js";

export interface ShownValue {
  readonly value: unknown;
  readonly isMixed: boolean;
}

/** The sets that are saved as one edit. */
interface SetBatch {
  sets: readonly WidgetSet[];
  readonly baseline: Baseline;
  readonly waiting: ((isSaved: boolean) => void)[];
}

export interface PendingEditsListener {
  onSet(): void;
  /** The value that the widget should show may have changed. */
  onChange(): void;
  /** An edit is about to be sent, which replaces any that was refused. */
  onSend(): void;
  /** An edit was not made, so the widget must draw the true value again. */
  onDropped(): void;
  onRefusal(reason: string, sets: readonly WidgetSet[], baseline: Baseline): void;
}

export class PendingEdits implements GestureListener {
  private open: SetBatch | undefined;
  private saving: readonly SetBatch[] = [];
  private gesture: "none" | "held" | "cancelled" = "none";
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `field` is asked each time, since every render makes a new one. */
  constructor(
    private readonly field: () => GridField,
    private readonly isOfGame: boolean,
    private readonly listener: PendingEditsListener,
  ) {}

  /** The sets that are not saved yet, oldest first. A revert is left out, since only its save tells what it brings. */
  get unsaved(): WidgetSet[] {
    const batches = this.open ? [...this.saving, this.open] : this.saving;
    return batches.flatMap(({ sets }) => sets).filter(({ value }) => value !== undefined);
  }

  set(set: WidgetSet): Promise<boolean> {
    if (this.gesture === "cancelled") return this.refuse(undefined);
    const batch = this.openBatch();
    const outer = batch.sets.find(({ path, value }) => value !== undefined && isInside(set.path, path));
    const merged = outer ? { ...outer, value: withAssignment(outer.value, below(outer.path, set)) } : set;
    batch.sets = [...batch.sets.filter(({ path }) => !startsWith(path, merged.path)), merged];
    if (this.gesture === "none") this.saveSoon();
    this.listener.onSet();
    this.listener.onChange();
    return new Promise((resolve) => batch.waiting.push(resolve));
  }

  /** Turns down a `set` without sending it, and shows the reason if there is one. */
  async refuse(reason: string | undefined): Promise<boolean> {
    if (reason) this.field().setError(reason);
    // Without this pause, a listener that answers each refusal with a `set` would freeze the page.
    await new Promise((resume) => setTimeout(resume));
    this.listener.onDropped();
    return false;
  }

  begin(): void {
    this.save();
    this.gesture = "held";
    this.openBatch();
  }

  /** The widget hears of the release, and of the click that follows, after this. What it sets then is saved too. */
  end(): void {
    if (this.gesture === "held") this.gesture = "none";
    this.saveSoon();
  }

  cancel(): boolean {
    if (!this.open?.sets.length) return false;
    for (const resolve of this.open.waiting) resolve(false);
    this.open = undefined;
    this.gesture = "cancelled";
    this.listener.onDropped();
    return true;
  }

  /** Saves what has been set so far, and ends the gesture. */
  save(): void {
    clearTimeout(this.timer);
    const batch = this.open;
    this.open = undefined;
    this.gesture = "none";
    if (batch?.sets.length) void this.send(batch);
  }

  private openBatch(): SetBatch {
    const { baselineOf, handle } = this.field();
    this.open ??= { sets: [], baseline: baselineOf(handle, this.saving.at(-1)?.baseline), waiting: [] };
    return this.open;
  }

  private saveSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save());
  }

  private async send(batch: SetBatch): Promise<void> {
    const { handle, setError } = this.field();
    const { sets, baseline, waiting } = batch;
    const commands = () => commandsFor(handle, sets, this.isOfGame);
    const isNoEdit = this.saving.length === 0 && commands().length === 0;
    this.saving = [...this.saving, batch];
    setError(undefined);
    this.listener.onSend();
    const outcome = isNoEdit ? undefined : await baseline.save(commands);
    this.saving = this.saving.filter((each) => each !== batch);
    if (outcome?.ok === false) {
      this.listener.onRefusal(outcome.reason, sets, baseline);
      this.listener.onDropped();
    } else this.listener.onChange();
    for (const resolve of waiting) resolve(outcome?.ok ?? true);
  }
}

/** Returns what the part at `path` shows, given what is saved there and the sets that are not. */
export function withSets(path: Path, saved: ShownValue, sets: readonly WidgetSet[]): ShownValue {
  return sets.reduce((shown, set) => {
    if (startsWith(path, set.path)) return { value: valueAt(set.value, path.slice(set.path.length)), isMixed: false };
    if (!startsWith(set.path, path) || shown.isMixed) return shown;
    const inner = below(path, set);
    // A file may have lost the item that is being dragged. The save then raises a conflict.
    const hasLostItem = inner.path.some(
      (step, i) => typeof step === "number" && valueAt(shown.value, inner.path.slice(0, i + 1)) === undefined,
    );
    return hasLostItem ? shown : { value: withAssignment(shown.value, inner), isMixed: false };
  }, saved);
}

function isInside(path: Path, outer: Path): boolean {
  return path.length > outer.length && startsWith(path, outer);
}

function below(outer: Path, { path, value }: WidgetSet): WidgetSet {
  return { path: path.slice(outer.length), value };
}
