// Who has a turn in an update, in the order of spawning. An entity that sleeps is in none of these lists.
import { Heap, type Ranked } from "./heap.js";

export interface Sleeper extends Ranked {
  isAwake: boolean;
}

export class Turns<T extends Sleeper> {
  private awake: T[] = [];
  private spare: T[] = [];
  private readonly woken = new Heap<T>();
  /** Those woken during a round that has passed them, or that began before they were spawned. */
  private readonly late: T[] = [];
  private passed = -1;
  private horizon = Number.POSITIVE_INFINITY;

  wake(sleeper: T): void {
    if (sleeper.isAwake) return;
    sleeper.isAwake = true;
    if (sleeper.rank > this.passed && sleeper.rank < this.horizon) this.woken.add(sleeper);
    else this.late.push(sleeper);
  }

  /** Gives a turn to each whose rank is below `horizon`. `take` says whether it stays awake. */
  round(horizon: number, take: (sleeper: T) => boolean): void {
    const { awake, spare: staying, woken } = this;
    let kept = 0;
    this.horizon = horizon;
    for (let i = 0; ; ) {
      const newcomer = woken.first;
      const regular = i < awake.length ? awake[i] : undefined;
      const next = newcomer && (!regular || newcomer.rank < regular.rank) ? newcomer : regular;
      if (!next) break;
      if (next === regular) i += 1;
      else woken.remove(next);
      this.passed = next.rank;
      next.isAwake = take(next);
      if (next.isAwake) staying[kept++] = next;
    }
    staying.length = kept;
    this.awake = staying;
    this.spare = awake;
    this.passed = -1;
    this.horizon = Number.POSITIVE_INFINITY;
    for (const sleeper of this.late.splice(0)) woken.add(sleeper);
  }
}
