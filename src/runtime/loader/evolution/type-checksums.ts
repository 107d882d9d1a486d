// A type's checksum lets a game and a build tell whether they agree on the type. It covers the names and types of
// fields and members at every depth, and ignores annotations, order and slot numbers.
import { checksumOf } from "../../format/checksum.js";
import { type Model, type Slot, slotsOf, type Tag } from "../../format/model.js";

/** A recursive type has no leaves to hash first, so all definitions are hashed in rounds, each one table deeper. */
const ROUNDS = 64;

/** Returns the checksum of each of the model's definitions. */
export function checksumsOf({ definitions }: Model): number[] {
  let sums = definitions.map(() => 0);
  const parts = definitions.map((definition) => {
    const own =
      definition.kind === "enum"
        ? definition.members.map(({ name }) => name).sort()
        : definition.kind === "union"
          ? definition.tag
          : undefined;
    const slots = slotsOf(definition).map((slot, i) => {
      const { name, always, json, tags, type, list, nullSlot, nullItemsSlot } = slot as Slot & Record<string, unknown>;
      const identity = [
        name ?? json ?? (definition.kind === "tuple" && i),
        always,
        (tags as Tag[] | undefined)?.toSorted(),
      ];
      return {
        type,
        sum: checksumOf([
          identity,
          typeof type === "string" && type,
          list,
          nullSlot !== undefined,
          nullItemsSlot !== undefined,
        ]),
      };
    });
    return { own: checksumOf([definition.kind, own]), slots };
  });
  for (let round = 0; round < ROUNDS; round += 1) {
    const last = sums;
    const mix = (sum: number, inner: number) =>
      Math.imul((sum ^ inner ^ (inner >>> 15)) + 0x9e3779b9, 0x85ebca6b) ^ (sum >>> 13);
    const scramble = (sum: number) => Math.imul(sum ^ (sum >>> 16), 0xc2b2ae35);
    // The slots' hashes are added, so that their order does not count.
    sums = parts.map(({ own, slots }) =>
      slots.reduce(
        (all, { type, sum }) => (all + scramble(mix(sum, typeof type === "number" ? (last[type] as number) : 0))) >>> 0,
        own,
      ),
    );
  }
  return sums;
}
