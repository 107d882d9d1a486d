// The room: its ground, who is in it, the light, and what is written over them.
import type { Item } from "../../../../build/content.js";
import type { Flash, Game } from "../game.js";
import { type Actor, HERO } from "../progress.js";
import { type Brush, box, label, layer, oval, TILE } from "./brush.js";
import { FIGURES } from "./figures.js";
import { drawGround, widthOf } from "./ground.js";

/** Light is soft, so it is drawn with this many pixels a tile. */
const LIGHT_PIXELS = 12;
const HERO_GLOW = 3.5;
const ALARM = "#ff5470";

export class Scene {
  private readonly brush: Brush;
  private readonly dark = layer(1, 1);

  constructor(canvas: HTMLCanvasElement) {
    this.brush = canvas.getContext("2d") as Brush;
  }

  draw(game: Game, time: number): void {
    const { brush } = this;
    const { level } = game;
    const { width, height } = brush.canvas;
    const scale = Math.min(width / widthOf(level), height / level.rows.length, TILE);
    const actors = game.present.sort((a, b) => a.data.y - b.data.y);
    brush.reset();
    brush.translate(width / 2, height / 2);
    const { x, y, zoom } = game.camera.viewOf(widthOf(level), level.rows.length);
    brush.scale(scale * zoom, scale * zoom);
    brush.translate(-x, -y);
    drawGround(brush, level, time);
    for (const actor of actors) this.at(actor.data, () => this.drawFigure(game, actor, time));
    this.drawLight(game, actors);
    for (const flash of game.flashes) this.at(flash, () => this.drawFlash(flash, game.time - flash.start));
    for (const actor of actors) this.at(actor.data, () => this.drawMarks(game, actor, time));
  }

  private at({ x, y }: { x: number; y: number }, draw: () => void): void {
    this.brush.save();
    this.brush.translate(x, y);
    draw();
    this.brush.restore();
  }

  private drawFigure(game: Game, actor: Actor, time: number): void {
    const { data: body } = actor;
    const item = actor.script === "pickup" ? ((actor.get("item") ?? undefined) as Item | undefined) : undefined;
    if (body.look !== "door") oval(this.brush, "#0004", 0, 0.33, 0.3, 0.1);
    FIGURES[body.look](this.brush, { body, item, time, heading: game.headings.get(body) ?? Math.PI / 2 });
  }

  private drawLight({ level, progress }: Game, actors: readonly Actor[]): void {
    const { brush, dark } = this;
    const [width, height] = [widthOf(level), level.rows.length];
    Object.assign(dark.canvas, { width: width * LIGHT_PIXELS, height: Math.max(1, height) * LIGHT_PIXELS });
    dark.scale(LIGHT_PIXELS, LIGHT_PIXELS);
    box(dark, `rgb(6 9 28 / ${level.darkness})`, 0, 0, width, height);
    const lights = actors.map(({ id, data }) =>
      id === HERO
        ? { ...data, glow: HERO_GLOW, falloff: progress.falloff ?? level.falloff }
        : { ...data, falloff: level.falloff },
    );
    for (const [mode, colour, strength] of [
      ["destination-out", "0 0 0", 1],
      ["source-over", "255 190 100", 0.26],
    ] as const) {
      dark.globalCompositeOperation = mode;
      for (const { x, y, glow, falloff } of lights.filter((each) => each.glow > 0)) {
        const light = dark.createRadialGradient(x + 0.5, y + 0.3, 0, x + 0.5, y + 0.3, glow);
        // A game takes a tool's value unchecked against the schema's range, and a gradient throws outside it.
        for (const { at, value } of falloff)
          light.addColorStop(Math.min(Math.max(at, 0), 1), `rgb(${colour} / ${strength * value})`);
        // The last colour would go on for ever, so the light is cut off at the edge of its glow.
        light.addColorStop(1, `rgb(${colour} / 0)`);
        dark.fillStyle = light;
        dark.fillRect(0, 0, width, height);
      }
    }
    brush.drawImage(dark.canvas, -0.5, -0.5, width, height);
  }

  private drawFlash({ kind, colour, size, angle = 0 }: Flash, age: number): void {
    const { brush } = this;
    brush.globalAlpha = Math.max(0, 1 - age * (kind === "swing" ? 4 : 1.3));
    if (kind === "number") label(brush, colour, String(size), 0.3, -0.5 - age, 24);
    if (kind === "burst")
      for (let i = 0; i < 10; i += 1)
        oval(brush, colour, Math.cos(i * 2.4) * age * 1.3, Math.sin(i * 2.4) * age * 1.3, 0.07);
    if (kind !== "swing") return;
    brush.fillStyle = colour;
    brush.rotate(angle);
    brush.beginPath();
    brush.arc(0, 0, size * 0.85, -1.1, 1.1);
    brush.arc(-size * 0.3, 0, size * 1.02, 0.84, -0.84, true);
    brush.fill();
  }

  private drawMarks({ content, level }: Game, { data, error }: Actor, time: number): void {
    const { brush } = this;
    const top = data.look === "warden" ? -1.05 : -0.6;
    const full = (data.enemy && content.find("Enemy", data.enemy)?.health) || 0;
    if (data.health < full) {
      box(brush, "#0c1018", -0.37, top - 0.02, 0.74, 0.12, 0.06);
      box(brush, "#e5646e", -0.35, top, (0.7 * Math.max(0, data.health)) / full, 0.08, 0.04);
    }
    if (!error) label(brush, "#ffe2a0", data.mood, 0, top - 0.1);
    if (!error) return;
    Object.assign(brush, { strokeStyle: ALARM, lineWidth: 0.06, lineDashOffset: time / 2 });
    brush.setLineDash([0.2, 0.12]);
    brush.beginPath();
    brush.arc(0, 0, 0.62, 0, 2 * Math.PI);
    brush.stroke();
    brush.setLineDash([]);
    const inside = Math.min(Math.max(data.x, 1.5), widthOf(level) - 2.5) - data.x;
    label(brush, ALARM, `${error.file.split("/").at(-1)}:${error.line}`, inside, data.y < 1.5 ? 1 : -0.85, 18);
  }
}
