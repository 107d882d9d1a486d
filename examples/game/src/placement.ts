// Puts what the levels list into the world, and carries a designer's changes over to what is there already.
import type { Content } from "../../../build/content.js";
import type { Game } from "./game.js";
import { type Actor, type Body, HERO, newBody } from "./progress.js";

interface Plan {
  readonly script: string;
  readonly body: Body;
  readonly variables: Readonly<Record<string, unknown>>;
}

export class Placement {
  private plans = new Map<string, Plan>();

  constructor(private readonly game: Game) {}

  follow(): void {
    const { content, world, progress } = this.game;
    const before = this.plans;
    this.plans = plansIn(content);
    const remove = (id: string) => {
      world.entity(id)?.destroy();
      progress.placed = progress.placed.filter((each) => each !== id);
    };
    for (const id of progress.placed) if (!this.plans.has(id)) remove(id);
    for (const [id, plan] of this.plans) {
      const [was, actor] = [before.get(id), world.entity(id)];
      // Only a new entity has the script's own value for a variable that the content no longer sets.
      const setsLess = Object.keys(was?.variables ?? {}).some((name) => !(name in plan.variables));
      if (actor && (actor.script !== plan.script || setsLess)) remove(id);
      // A save may be older than the content.
      else if (actor) update(actor, was ?? { ...plan, variables: {} }, plan);
      if (progress.placed.includes(id)) continue;
      progress.placed.push(id);
      world.spawn(plan.script, { id, data: { ...plan.body }, variables: plan.variables });
    }
  }

  /** A variable that held the hero became null with it, so those that the content aims at the hero are set again. */
  aimAtNewHero(): void {
    for (const [id, { variables }] of this.plans)
      for (const [name, value] of Object.entries(variables))
        if (value === HERO) this.game.world.entity(id)?.set(name, value);
  }
}

function plansIn(content: Content): Map<string, Plan> {
  const plans = new Map<string, Plan>();
  for (const level of content.keys("Level")) {
    const { things, enemies } = content.get("Level", level);
    for (const { id, script, at, look, colour, variables = {} } of things)
      plans.set(id, { script, variables, body: newBody(level, at, look, colour) });
    for (const { id, enemy, at } of enemies) {
      const { script, look, colour, health, variables = {} } = content.get("Enemy", enemy);
      plans.set(id, { script, variables, body: { ...newBody(level, at, look, colour, health), enemy } });
    }
  }
  return plans;
}

/** Only what the designer changed, so that wounds and the like are kept. */
function update(actor: Actor, was: Plan, plan: Plan): void {
  const changes = (old: object, now: object) =>
    Object.entries(now).filter(([name, value]) => JSON.stringify(Reflect.get(old, name)) !== JSON.stringify(value));
  const wounds = was.body.health - actor.data.health;
  Object.assign(actor.data, Object.fromEntries(changes(was.body, plan.body)));
  actor.data.health = Math.max(1, plan.body.health - wounds);
  for (const [name, value] of changes(was.variables, plan.variables)) actor.set(name, value);
}
