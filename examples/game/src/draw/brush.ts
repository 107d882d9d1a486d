// Shapes, in tiles.
export type Brush = CanvasRenderingContext2D;

export const TILE = 64;

export function shade(colour: string, by: number): string {
  const channel = (at: number) => Math.min(255, Math.round(Number.parseInt(colour.slice(at, at + 2), 16) * by));
  return `rgb(${channel(1)} ${channel(3)} ${channel(5)})`;
}

export function box(
  brush: Brush,
  colour: string,
  x: number,
  y: number,
  width: number,
  height: number,
  round = 0,
): void {
  brush.fillStyle = colour;
  brush.beginPath();
  brush.roundRect(x, y, width, height, round);
  brush.fill();
}

export function oval(brush: Brush, colour: string, x: number, y: number, width: number, height = width): void {
  brush.fillStyle = colour;
  brush.beginPath();
  brush.ellipse(x, y, width, height, 0, 0, 2 * Math.PI);
  brush.fill();
}

/** `points` are x, y, x, y and so on. */
export function line(brush: Brush, colour: string, width: number, ...points: number[]): void {
  Object.assign(brush, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  brush.beginPath();
  for (let i = 0; i < points.length; i += 2) brush.lineTo(points[i] as number, points[i + 1] as number);
  brush.stroke();
}

export function label(brush: Brush, colour: string, text: string, x: number, y: number, pixels = 22): void {
  brush.save();
  brush.translate(x, y);
  // Fonts have no sizes as small as a fraction of a tile.
  brush.scale(1 / TILE, 1 / TILE);
  Object.assign(brush, { font: `700 ${pixels}px system-ui, sans-serif`, textAlign: "center", lineJoin: "round" });
  Object.assign(brush, { fillStyle: colour, strokeStyle: "#0c1018", lineWidth: 4 });
  brush.strokeText(text, 0, 0);
  brush.fillText(text, 0, 0);
  brush.restore();
}

export function layer(width: number, height: number): Brush {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d") as Brush;
}

/** From 0 to 1, and always the same for a tile. */
export function grain(x: number, y: number): number {
  return Math.abs(Math.sin(x * 127.1 + y * 311.7) * 43758.5) % 1;
}
