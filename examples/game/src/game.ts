// One game: its progress, the world of its scripts, and what lasts only a moment.
import type { Change } from "gamebake/live";
import { ContentError } from "gamebake/runtime";
import { createWorld, type SavedWorld, type Vec2, type World } from "gamebake/script";
import type { Content, Level, ScriptEvents, Settings, Progress as Stored } from "../../../build/content.js";
import { Camera } from "./camera.js";
import { hostFor } from "./host.js";
import { Placement } from "./placement.js";
import { type Actor, type Body, HERO, newBody, Progress } from "./progress.js";

/** Something that is drawn for a moment. */
export interface Flash extends Vec2 {
  readonly kind: "swing" | "number" | "burst";
  readonly colour: string;
  readonly start: number;
  readonly size: number;
  readonly angle?: number;
}

export class Game {
  readonly progress: Progress;
  readonly world: World<Body, ScriptEvents<Body>>;
  /** What is being said. The first is shown, and nothing moves until all are read. */
  speeches: { readonly text: string; finish(): void }[] = [];
  toast = { text: "", until: 0 };
  flashes: Flash[] = [];
  isUiHidden = false;
  readonly camera = new Camera();
  time = 0;
  /** The length of this frame. */
  step = 0;
  /** When the hero can use something again. */
  readyAt = 0;
  /** With the state that each was in. A door that opens is touched anew. */
  touched = new Map<Actor, string | undefined>();
  readonly headings = new WeakMap<Body, number>();
  readonly slowed = new WeakMap<Body, { readonly by: number; readonly until: number }>();
  private readonly placement: Placement;

  constructor(
    readonly content: Content,
    saved?: { progress: Stored; world: SavedWorld },
  ) {
    const progress = new Progress(content, saved?.progress);
    this.progress = progress;
    this.world = createWorld<Body, ScriptEvents<Body>>(content, {
      host: hostFor(this),
      saved: saved?.world,
      onSpawn(entity) {
        entity.data = progress.bodies[entity.id] ?? entity.data ?? newBody("", { x: 0, y: 0 }, "item");
        progress.bodies[entity.id] = entity.data;
      },
      // The hero's body outlasts its entity, since the room, the camera and the controls all go by it.
      onDestroy: ({ id }) => id === HERO || delete progress.bodies[id],
    });
    if (!saved) for (const item of this.settings.hero.carries) progress.give({ item, count: 1 });
    this.spawnMissingHero();
    this.placement = new Placement(this);
    this.placement.follow();
  }

  get settings(): Settings {
    return this.content.get("Settings", "settings");
  }

  /** The hero's body, which is made anew if a save or a tool has left it out. */
  get hero(): Body {
    const { bodies } = this.progress;
    bodies[HERO] ??= this.world.entity(HERO)?.data ?? this.newHeroBody();
    return bodies[HERO];
  }

  /** What has gone wrong in the content's scripts, other than in entities that can be ringed. */
  get errors(): string[] {
    const ofQuests = this.world.quests().flatMap(({ error }) => error?.message ?? []);
    return this.world.entity(HERO) ? ofQuests : [`There is no hero, since no script is called "${HERO}".`, ...ofQuests];
  }

  get level(): Level {
    return this.content.get("Level", this.hero.level);
  }

  /** All that is in the hero's room. */
  get present(): Actor[] {
    return this.world.entities().filter(({ data }) => data.level === this.hero.level);
  }

  /** Returns a text of the interface in the current language, or its name if settings.ini lacks it. */
  label(name: string, values?: Record<string, string | number>): string {
    return this.content.format(this.settings.labels[name] ?? name, values);
  }

  tell(text: string): void {
    this.toast = { text, until: this.time + 2.5 };
  }

  /** Scripts have been reloaded already, and what is read from content each frame needs nothing. */
  follow({ added, changed, removed }: Change): void {
    if (!this.content.find("Level", this.hero.level)) this.progress.travel({ level: this.settings.firstLevel });
    for (const item of Object.keys(this.progress.bag))
      if (!this.content.find("Item", item)) delete this.progress.bag[item];
    this.hero.colour = this.settings.hero.colour;
    this.placement.follow();
    const ids = [...added, ...changed, ...removed];
    if (ids.length > 0) this.tell(`Reloaded ${ids.length > 3 ? `${ids.length} assets` : ids.join(", ")}`);
  }

  /** Brings the hero back where it stood, if a script has destroyed it or its own script was gone for a while. */
  keepHero(): void {
    if (this.spawnMissingHero()) this.placement.aimAtNewHero();
  }

  /** Returns whether it spawned the hero, which it cannot while the content lacks the hero's script. */
  private spawnMissingHero(): boolean {
    if (this.world.entity(HERO)) return false;
    try {
      this.world.spawn(HERO, { id: HERO, data: this.hero });
      return true;
    } catch (cause) {
      if (cause instanceof ContentError && cause.code === "unknown-key") return false;
      throw cause;
    }
  }

  private newHeroBody(): Body {
    const { firstLevel, hero } = this.settings;
    return newBody(firstLevel, this.content.get("Level", firstLevel).start, "person", hero.colour, hero.health);
  }
}
