// One frame of the rules: what the player's keys do, and the events that scripts are sent.
import type { Ability, Item } from "../../../build/content.js";
import { sound } from "./audio.js";
import type { Game } from "./game.js";
import type { Input } from "./input.js";
import { move } from "./movement.js";
import { type Actor, distance, HERO, newBody } from "./progress.js";

const TOUCH = 0.95;
const EARSHOT = 1.6;

export function play(game: Game, input: Input, seconds: number): void {
  game.time += seconds;
  game.step = seconds;
  game.keepHero();
  game.flashes = game.flashes.filter(({ start }) => game.time < start + 1);
  if (game.speeches.length > 0) {
    if (input.took("talk") || input.took("use")) game.speeches.shift()?.finish();
    return;
  }
  game.camera.update(seconds);
  if (!game.isUiHidden) act(game, input);
  game.world.update(seconds);
  const near = game.present.filter(({ id, data }) => id !== HERO && distance(data, game.hero) < TOUCH);
  const fresh = near.filter((actor) => !game.touched.has(actor) || game.touched.get(actor) !== actor.state);
  game.touched = new Map(near.map((actor) => [actor, actor.state]));
  for (const actor of fresh) actor.send("OnTouch");
  for (const actor of game.present) if (actor.data.health <= 0) die(game, actor);
}

function act(game: Game, input: Input): void {
  const { hero, progress, content } = game;
  const axis = (less: string, more: string) => Number(input.holds(more)) - Number(input.holds(less));
  const [x, y] = [axis("left", "right"), axis("up", "down")];
  if (x || y) move(game, hero, Math.atan2(y, x), game.settings.hero.speed * game.step);

  const carried = (kind: Item["kind"]) =>
    content.all("Item").filter((item) => item.kind === kind && progress.bag[item.id]);
  const weapons = carried("weapon");
  const held = weapons.findIndex(({ id }) => id === progress.weapon);
  if (input.took("swap")) progress.weapon = weapons[(held + 1) % weapons.length]?.id;
  if (input.holds("use")) use(game, weapons[held]);
  const [potion] = carried("potion");
  if (input.took("drink") && potion && use(game, potion)) progress.take(potion.id);
  if (input.took("talk"))
    for (const actor of game.present) if (distance(actor.data, hero) < EARSHOT) actor.send("OnTalk");
}

/** False if the hero is not ready. */
function use(game: Game, item: Item | undefined): boolean {
  if (!item?.ability || game.time < game.readyAt) return false;
  const { hero, content, time: start } = game;
  const ability = content.get("Ability", item.ability);
  const angle = game.headings.get(hero) ?? 0;
  game.readyAt = start + ability.cooldown;
  if (ability.sound) sound(content.get("Sound", ability.sound), game.settings);
  const kind = ability.reach > 0 ? "swing" : "burst";
  game.flashes.push({ kind, x: hero.x, y: hero.y, size: ability.reach, angle, colour: item.colour, start });
  const isHit = ({ id, data }: Actor) => {
    if (ability.reach === 0) return id === HERO;
    const isAhead = Math.cos(Math.atan2(data.y - hero.y, data.x - hero.x) - angle) > 0 || distance(data, hero) < 0.5;
    return !!data.enemy && isAhead && distance(data, hero) <= ability.reach;
  };
  for (const actor of game.present.filter(isHit)) for (const effect of ability.effects) affect(game, actor, effect);
  return true;
}

function affect(game: Game, actor: Actor, effect: Ability["effects"][number]): void {
  const { data } = actor;
  if (effect.kind === "hurt") actor.send("OnHit", { damage: effect.amount, by: HERO });
  else if (effect.kind === "slow") game.slowed.set(data, { by: effect.by, until: game.time + effect.lasts });
  else data.health = Math.min(data.health + effect.amount, game.settings.hero.health);
}

function die(game: Game, actor: Actor): void {
  const { x, y, level, colour, enemy } = actor.data;
  // So that it is told once.
  actor.data.health = 1;
  actor.send("OnDeath");
  if (actor.exists) return;
  game.flashes.push({ kind: "burst", x, y, size: 0, colour, start: game.time });
  for (const [i, item] of ((enemy && game.content.find("Enemy", enemy)?.drops) || []).entries())
    game.world.spawn("pickup", { data: newBody(level, { x: x + i * 0.25, y }, "item"), variables: { item } });
}
