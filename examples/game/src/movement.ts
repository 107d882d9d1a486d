// Walking, which slides along whatever is in the way.
import type { Game } from "./game.js";
import type { Body } from "./progress.js";

const RADIUS = 0.3;
const SOLID_REACH = 0.7;
/** Small enough to come right up to a wall, and never to pass one. */
const STRIDE = 0.05;

export function move(game: Game, body: Body, angle: number, length: number): void {
  const rows = game.content.find("Level", body.level)?.rows ?? [];
  const solids = Object.values(game.progress.bodies).filter((other) => other.isSolid && other.level === body.level);
  const isOpen = (x: number, y: number) => ".=".includes(rows[Math.round(y)]?.[Math.round(x)] ?? "#");
  const isFree = (x: number, y: number) =>
    [-RADIUS, RADIUS].every((dx) => isOpen(x + dx, y - RADIUS) && isOpen(x + dx, y + RADIUS)) &&
    solids.every((other) => other === body || Math.max(Math.abs(other.x - x), Math.abs(other.y - y)) >= SOLID_REACH);
  // A designer may have built a wall on it.
  const isStuck = !isFree(body.x, body.y);
  const strides = Math.ceil(length / STRIDE);
  const [dx, dy] = [(Math.cos(angle) * length) / strides, (Math.sin(angle) * length) / strides];
  for (let i = 0; i < strides; i += 1) {
    if (isStuck || isFree(body.x + dx, body.y)) body.x += dx;
    if (isStuck || isFree(body.x, body.y + dy)) body.y += dy;
  }
  if (length > 0) game.headings.set(body, angle);
}
