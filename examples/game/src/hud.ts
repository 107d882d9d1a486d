// The text around the canvas.
import type { Game } from "./game.js";

const ACTIONS = ["use", "talk", "swap", "drink", "save", "load", "language"];

let shown = "";

export function showHud(game: Game): void {
  const { hero, level, settings, progress, content, speeches, toast, time, world, isUiHidden, errors } = game;
  const health = Math.max(0, Math.ceil(hero.health));
  const items = Object.entries(progress.bag).map(([key, count]) => ({ ...content.get("Item", key), count }));
  const [speech, note] = [speeches[0]?.text ?? "", time < toast.until ? toast.text : ""];
  const steps = world.quests().flatMap(({ step }) => step || []);
  const foes = game.label("foes", { n: game.present.filter(({ data }) => data.enemy).length });
  const texts = [content.language, steps, errors, level.name, foes, speech, note];
  const all = JSON.stringify([texts, isUiHidden, health, items, progress.weapon, settings]);
  if (all === shown) return;
  shown = all;

  document.documentElement.lang = content.language;
  document.title = settings.title;
  document.body.classList.toggle("scene", isUiHidden);
  part("#journal").replaceChildren(...steps.map((step) => element("li", step)));
  part("#errors").replaceChildren(...errors.map((error) => element("li", error)));
  part("#room").textContent = level.name;
  part("#foes").textContent = foes;
  part("#health output").textContent = `${health} / ${settings.hero.health}`;
  part("#health span").style.width = `${(100 * health) / settings.hero.health}%`;
  part("#toast").textContent = note;
  Object.assign(part("#speech"), { textContent: speech, hidden: !speech });
  part("#bag").replaceChildren(
    ...items.map(({ id, name, count, colour }) => {
      const item = element("li", count > 1 ? `${name} ×${count}` : name);
      item.classList.toggle("held", id === progress.weapon);
      item.style.color = colour;
      return item;
    }),
  );
  const keyOf = (action: string) => settings.keys[action]?.[0]?.replace(/^(Key|Digit)/, "") ?? "?";
  part("#keys").replaceChildren(
    element("kbd", ["up", "left", "down", "right"].map(keyOf).join(" ")),
    game.label("walk"),
    ...ACTIONS.flatMap((action) => [element("kbd", keyOf(action)), game.label(action)]),
  );
}

function part(selector: string): HTMLElement {
  return document.querySelector(selector) as HTMLElement;
}

function element(tag: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent });
}
