// The game's own state. It has the shape of the schema `Progress`, so saves and the live link need no code for it.
import type { Entity, Vec2 } from "gamebake/script";
import type { Content, ScriptEvents, Progress as Stored } from "../../../build/content.js";

type Writable<T> = { -readonly [Name in keyof T]: T[Name] };

/** Its place is that of a tile's middle, so whole numbers are on the grid. */
export type Body = Writable<Stored["bodies"][string]>;
export type Actor = Entity<Body, ScriptEvents<Body>>;

export const HERO = "hero";

export class Progress implements Stored {
  weapon: string | undefined;
  bag: Record<string, number> = {};
  placed: string[] = [];
  bodies: Record<string, Body> = {};
  /** How the hero's own light fades. The studio's Live tab edits it with the same curve as a level's. */
  falloff: Stored["falloff"] = [
    { at: 0, value: 1 },
    { at: 0.35, value: 0.75 },
    { at: 1, value: 0 },
  ];
  readonly #content: Content;

  constructor(content: Content, stored?: Stored) {
    this.#content = content;
    Object.assign(this, stored);
  }

  give({ item, count }: { item: string; count: number }): void {
    this.bag[item] = (this.bag[item] ?? 0) + count;
    if (this.#content.get("Item", item).kind === "weapon") this.weapon = item;
  }

  take(item: string): void {
    const left = (this.bag[item] ?? 0) - 1;
    if (left > 0) this.bag[item] = left;
    else delete this.bag[item];
  }

  /** The hero comes in by the door that leads back, if there is one. */
  travel({ level }: { level: string }): void {
    const hero = this.bodies[HERO] as Body;
    const { things, start, rows } = this.#content.get("Level", level);
    const door = things.find(({ variables }) => variables?.to === hero.level)?.at;
    const inwards = (at: number, size: number) => Math.min(Math.max(at, 1), size - 2);
    const place = door && { x: inwards(door.x, rows[0]?.length ?? 0), y: inwards(door.y, rows.length) };
    Object.assign(hero, place ?? start, { level });
  }
}

export function newBody(level: string, { x, y }: Vec2, look: Body["look"], colour = "#c9a66b", health = 1): Body {
  return { level, x, y, look, colour, health, isSolid: false, glow: 0, mood: "" };
}

export function distance(a: Vec2, b: Vec2): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
