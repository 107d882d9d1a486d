// A binary heap from which any member can be removed.

export interface Ranked {
  /** The least comes first. */
  readonly rank: number;
  /** Its place in the heap, or -1. */
  position: number;
}

export class Heap<T extends Ranked> {
  private readonly members: T[] = [];

  get first(): T | undefined {
    return this.members.length > 0 ? this.members[0] : undefined;
  }

  add(member: T): void {
    this.settle(member, this.members.push(member) - 1);
  }

  remove(member: T): void {
    if (member.position < 0) return;
    const last = this.members.pop() as T;
    if (last !== member) this.settle(last, member.position);
    member.position = -1;
  }

  private settle(member: T, from: number): void {
    const { members } = this;
    let at = from;
    const take = (other: number) => {
      this.put(members[other] as T, at);
      at = other;
    };
    const rankAt = (index: number) => (members[index] as T).rank;
    while (at > 0 && rankAt((at - 1) >> 1) > member.rank) take((at - 1) >> 1);
    for (let child = 2 * at + 1; child < members.length; child = 2 * at + 1) {
      if (child + 1 < members.length && rankAt(child + 1) < rankAt(child)) child += 1;
      if (rankAt(child) >= member.rank) break;
      take(child);
    }
    this.put(member, at);
  }

  private put(member: T, at: number): void {
    this.members[at] = member;
    member.position = at;
  }
}
