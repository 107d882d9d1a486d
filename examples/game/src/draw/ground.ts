// A level's tiles.
import type { Level } from "../../../../build/content.js";
import { type Brush, box, grain, layer, line, oval, shade, TILE } from "./brush.js";

const WATER = "#1d4a6b";
const WOOD = "#8a6a48";

/** An asset that has not changed stays the same object, so a picture lasts exactly as long as it is right. */
const pictures = new WeakMap<Level, HTMLCanvasElement>();

export function widthOf({ rows }: Level): number {
  return Math.max(1, ...rows.map(({ length }) => length));
}

export function drawGround(brush: Brush, level: Level, time: number): void {
  const picture = pictures.get(level) ?? paint(level);
  pictures.set(level, picture);
  brush.drawImage(picture, -0.5, -0.5, picture.width / TILE, picture.height / TILE);
  eachTile(level, (tile, x, y) => {
    if (tile !== "~") return;
    const phase = time * 1.2 + grain(x, y) * 9;
    const [left, top] = [x - 0.25 + Math.sin(phase) * 0.1, y - 0.1 + grain(y, x) * 0.45];
    line(brush, `rgb(170 220 255 / ${0.13 + 0.12 * Math.cos(phase)})`, 0.045, left, top, left + 0.35, top);
  });
}

function eachTile({ rows }: Level, visit: (tile: string, x: number, y: number) => void): void {
  for (const [y, row] of rows.entries()) for (const [x, tile] of [...row].entries()) visit(tile, x, y);
}

function paint(level: Level): HTMLCanvasElement {
  const { rows, light } = level;
  const brush = layer(widthOf(level) * TILE, Math.max(1, rows.length) * TILE);
  brush.scale(TILE, TILE);
  eachTile(level, (tile, x, y) => {
    const [above, below] = [rows[y - 1]?.[x], rows[y + 1]?.[x]];
    if (tile === "~") {
      box(brush, WATER, x, y, 1, 1);
      if (above && above !== "~") box(brush, shade(above === "=" ? WOOD : light, 0.5), x, y, 1, 0.18);
      if (above && above !== "~") box(brush, "#0003", x, y + 0.18, 1, 0.14);
    } else if (tile === "=") {
      box(brush, shade(WOOD, 0.5), x, y, 1, 1);
      for (let i = 0; i < 3; i += 1)
        box(brush, shade(WOOD, 0.88 + 0.22 * grain(x * 3 + i, y)), x + i / 3 + 0.02, y, 0.3, 0.98);
    } else if (tile === "#") {
      box(brush, shade(light, 0.36), x, y, 1, 1);
      const isOpen = (other?: string) => !!other && other !== "#";
      if (isOpen(above)) box(brush, shade(light, 1.25), x, y, 1, 0.06);
      if (isOpen(rows[y]?.[x - 1])) box(brush, shade(light, 1.25), x, y, 0.06, 1);
      if (isOpen(rows[y]?.[x + 1])) box(brush, shade(light, 1.25), x + 0.94, y, 0.06, 1);
      if (below && below !== "#") paintBricks(brush, light, x, y);
    } else {
      paintFloor(brush, light, x, y);
      if (above === "#") box(brush, "#0003", x, y, 1, 0.2);
    }
  });
  return brush.canvas;
}

function paintBricks(brush: Brush, light: string, x: number, y: number): void {
  box(brush, shade(light, 1.25), x, y + 0.36, 1, 0.06);
  for (const [left, top, width] of [
    [0, 0.45, 0.5],
    [0.5, 0.45, 0.5],
    [0, 0.73, 0.25],
    [0.25, 0.73, 0.5],
    [0.75, 0.73, 0.25],
  ] as const)
    box(
      brush,
      shade(light, 0.62 + 0.16 * grain(x + left, y + top)),
      x + left + 0.015,
      y + top,
      width - 0.03,
      0.25,
      0.03,
    );
}

function paintFloor(brush: Brush, light: string, x: number, y: number): void {
  box(brush, shade(light, 0.86), x, y, 1, 1);
  for (const dx of [0, 0.5])
    for (const dy of [0, 0.5])
      box(brush, shade(light, 0.95 + 0.12 * grain(x + dx, y + dy)), x + dx + 0.02, y + dy + 0.02, 0.46, 0.46, 0.07);
  if (grain(y, x) < 0.88) return;
  for (const [dx, dy, size] of [
    [0.45, 0.5, 0.1],
    [0.57, 0.55, 0.07],
    [0.5, 0.38, 0.05],
  ] as const)
    oval(brush, "#6fa37a77", x + dx, y + dy, size);
}
