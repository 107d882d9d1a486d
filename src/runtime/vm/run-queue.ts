// Decides which entities get a turn in an update, and gives the turns in the order of spawning. A sleeping entity is in
// none of these lists, so an update takes time only for those that are awake.
import { Heap, type HeapItem } from "./heap.js";

export interface Runnable extends HeapItem {
  isAwake: boolean;
}

export class RunQueue<T extends Runnable> {
  /** The items that stayed awake after the last round, sorted by rank. */
  private awake: T[] = [];
  /** The array that the next round fills and swaps with `awake`, so that no new one is needed. */
  private spare: T[] = [];
  /** The newly woken items, which a round merges with `awake` by rank. */
  private readonly woken = new Heap<T>();
  /**
   * The items that were woken during a round that had already passed their rank, or that began before they were
   * spawned.
   */
  private readonly wokenForNextRound: T[] = [];
  /** The rank of the item that is taking its turn, or -1 between rounds. */
  private currentRank = -1;
  private rankLimit = Number.POSITIVE_INFINITY;

  wake(item: T): void {
    if (item.isAwake) return;
    item.isAwake = true;
    if (item.rank > this.currentRank && item.rank < this.rankLimit) this.woken.add(item);
    else this.wokenForNextRound.push(item);
  }

  /**
   * Gives a turn to each awake item whose rank is below `rankLimit`. `takeTurn` returns whether the item stays awake.
   */
  runRound(rankLimit: number, takeTurn: (item: T) => boolean): void {
    const { awake, spare: staying, woken } = this;
    let kept = 0;
    this.rankLimit = rankLimit;
    for (let i = 0; ; ) {
      const nextWoken = woken.first;
      const nextAwake = i < awake.length ? awake[i] : undefined;
      const next = nextWoken && (!nextAwake || nextWoken.rank < nextAwake.rank) ? nextWoken : nextAwake;
      if (!next) break;
      if (next === nextAwake) i += 1;
      else woken.remove(next);
      this.currentRank = next.rank;
      next.isAwake = takeTurn(next);
      if (next.isAwake) staying[kept++] = next;
    }
    staying.length = kept;
    this.awake = staying;
    this.spare = awake;
    this.currentRank = -1;
    this.rankLimit = Number.POSITIVE_INFINITY;
    for (const item of this.wokenForNextRound.splice(0)) woken.add(item);
  }
}
