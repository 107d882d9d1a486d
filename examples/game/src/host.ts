// The natives of content/scripts/game.zephyr. `ScriptHost` is generated from that file.
import type { Content, ScriptHost } from "../../../build/content.js";
import { sound } from "./audio.js";
import type { Game } from "./game.js";
import { move } from "./movement.js";
import { type Actor, type Body, distance } from "./progress.js";

export function hostFor(game: Game): ScriptHost<Body> {
  const { content, progress } = game;
  // A quest has no `data`. It acts through the hero's body, so that a scene can walk the hero about.
  const bodyOf = (self: Actor): Body => self.data ?? game.hero;
  const field = <Name extends keyof Body>(name: Name) => ({
    get: (self: Actor) => bodyOf(self)[name],
    set(self: Actor, value: Body[Name]) {
      bodyOf(self)[name] = value;
    },
  });
  return {
    position: {
      get: (self) => ({ x: bodyOf(self).x, y: bodyOf(self).y }),
      set: (self, at) => Object.assign(bodyOf(self), at),
    },
    health: {
      get: (self) => bodyOf(self).health,
      set(self, health) {
        const data = bodyOf(self);
        const { x, y } = data;
        const size = health - data.health;
        if (size < 0) game.flashes.push({ kind: "number", x, y, size, colour: "#ffb3a7", start: game.time });
        data.health = health;
      },
    },
    isSolid: field("isSolid"),
    glow: field("glow"),
    mood: field("mood"),

    Walk(self, { target, speed }) {
      const data = bodyOf(self);
      const slow = game.slowed.get(data);
      const pace = speed * (slow && slow.until > game.time ? 1 - slow.by : 1);
      move(
        game,
        data,
        Math.atan2(target.y - data.y, target.x - data.x),
        Math.min(pace * game.step, distance(data, target)),
      );
    },
    Sees: (self, { other }) => !!other && bodyOf(other).level === bodyOf(self).level,
    Play(_, args) {
      if (args.sound) sound(args.sound, game.settings);
    },
    Say(_, { text }, task) {
      const speech = { text, finish: () => task.finish() };
      game.speeches.push(speech);
      task.onCancel(() => {
        game.speeches = game.speeches.filter((each) => each !== speech);
      });
    },
    Carries: (_, { item }) => !!item && item.id in progress.bag,
    Give(_, { item, count }) {
      if (!item) return;
      progress.give({ item: item.id, count });
      game.tell(`${item.name}. ${item.description ?? ""}`);
    },
    Take(_, { item }) {
      if (item) progress.take(item.id);
    },
    IsIn: (_, { level }) => level === game.level,
    HideUi() {
      game.isUiHidden = true;
    },
    ShowUi() {
      game.isUiHidden = false;
    },
    PanTo: (_, { position }, task) => game.camera.pan(position, task),
    PanBack: (_self, _args, task) => game.camera.pan(undefined, task),
    Travel(_, { level }) {
      if (level) progress.travel({ level: keyOfLevel(content, level) });
    },
  };
}

function keyOfLevel(content: Content, level: object): string {
  return content.keys("Level").find((key) => content.get("Level", key) === level) as string;
}
