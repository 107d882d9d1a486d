// How each look is drawn, about its own middle.
import type { Item } from "../../../../build/content.js";
import type { Body } from "../progress.js";
import { type Brush, box, line, oval, shade } from "./brush.js";

export interface Pose {
  readonly body: Body;
  readonly time: number;
  readonly heading: number;
  /** What it is, if it lies about. */
  readonly item: Item | undefined;
}

const INK = "#141a26";

export const FIGURES: Record<Body["look"], (brush: Brush, pose: Pose) => void> = {
  person(brush, { body: { colour, x, y }, heading, time }) {
    const stride = Math.sin((x + y) * 7) * 0.05;
    const [lookX, lookY] = [Math.cos(heading) * 0.07, Math.sin(heading) * 0.03];
    for (const side of [-1, 1]) oval(brush, INK, side * 0.11, 0.3 + side * stride, 0.08, 0.06);
    brush.translate(0, Math.sin(time * 3) * 0.012);
    box(brush, shade(colour, 0.8), -0.24, -0.14, 0.48, 0.43, 0.16);
    oval(brush, colour, 0, -0.27, 0.25, 0.24);
    oval(brush, "#f6dcc0", lookX * 0.6, -0.23 + lookY, 0.17, 0.15);
    for (const side of [-1, 1]) oval(brush, INK, lookX + side * 0.07, -0.24 + lookY, 0.025, 0.035);
  },

  crab(brush, { body: { colour, x }, time }) {
    for (const side of [-1, 1]) {
      for (const leg of [0, 1, 2])
        line(
          brush,
          shade(colour, 0.7),
          0.05,
          side * 0.2,
          0.1,
          side * 0.4,
          0.06 + leg * 0.08,
          side * 0.46,
          0.18 + leg * 0.08 + Math.sin(x * 14 + leg * 2) * 0.03,
        );
      const lift = Math.sin(time * 5 + side) * 0.04;
      line(brush, shade(colour, 0.8), 0.07, side * 0.22, 0, side * 0.38, -0.16 + lift);
      oval(brush, colour, side * 0.39, -0.22 + lift, 0.12, 0.14);
      line(brush, shade(colour, 0.4), 0.035, side * 0.39, -0.23 + lift, side * 0.39, -0.35 + lift);
    }
    oval(brush, colour, 0, 0.06, 0.31, 0.22);
    oval(brush, "#fff3", -0.06, -0.02, 0.16, 0.07);
    eyes(brush, 0, -0.16, 0.1);
  },

  eel(brush, { body: { colour }, heading, time }) {
    brush.rotate(heading);
    for (let i = 9; i >= 0; i -= 1)
      oval(
        brush,
        shade(colour, i % 2 ? 0.82 : 1),
        0.2 - i * 0.095,
        Math.sin(time * 7 - i * 0.8) * 0.022 * i,
        0.19 - i * 0.014,
      );
    brush.rotate(Math.PI / 2);
    eyes(brush, 0, -0.27, 0.09);
  },

  warden(brush, { body: { colour }, time }) {
    brush.translate(0, Math.sin(time * 2) * 0.03);
    box(brush, shade(colour, 0.65), -0.45, -0.3, 0.9, 0.68, 0.22);
    for (const side of [-1, 1]) oval(brush, shade(colour, 0.9), side * 0.46, -0.1, 0.19);
    oval(brush, "#b48a4e", 0, -0.5, 0.35);
    oval(brush, INK, 0, -0.48, 0.22);
    for (const side of [-1, 1]) oval(brush, "#9ff5e0", side * 0.08, -0.48, 0.045);
  },

  lamp(brush, { body: { glow } }) {
    line(brush, INK, 0.09, 0, 0.3, 0, -0.35);
    box(brush, INK, -0.17, -0.72, 0.34, 0.42, 0.07);
    box(brush, glow > 0 ? "#ffe2a0" : "#3b4658", -0.11, -0.65, 0.22, 0.28, 0.04);
  },

  door(brush, { body: { isSolid, colour } }) {
    box(brush, "#9a9384", -0.5, -0.5, 1, 1, 0.12);
    box(brush, isSolid ? shade(colour, 0.62) : "#0c1018", -0.38, -0.38, 0.76, 0.88, 0.14);
    if (!isSolid)
      for (const step of [0, 1, 2])
        box(brush, `rgb(200 190 160 / ${0.1 + step * 0.1})`, -0.3, -0.1 + step * 0.2, 0.6, 0.12);
    if (!isSolid) return;
    for (const x of [-0.13, 0.13]) line(brush, "#0004", 0.03, x, -0.35, x, 0.47);
    oval(brush, "#f2c14e", 0, 0.05, 0.13);
    line(brush, INK, 0.06, 0, 0.01, 0, 0.1);
  },

  item(brush, { item, time }) {
    const colour = item?.colour ?? "#ffffff";
    brush.translate(0, Math.sin(time * 3) * 0.05 - 0.05);
    oval(brush, `${colour}26`, 0, 0, 0.38);
    if (item?.kind === "key") {
      line(brush, colour, 0.08, -0.1, 0, 0.25, 0, 0.25, 0.12);
      oval(brush, colour, -0.16, 0, 0.13);
      oval(brush, INK, -0.16, 0, 0.05);
    } else if (item?.kind === "weapon") {
      line(brush, "#a98456", 0.07, -0.22, 0.22, 0.1, -0.1);
      line(brush, colour, 0.1, 0.06, -0.06, 0.22, -0.22);
    } else {
      box(brush, "#d8dee9", -0.06, -0.24, 0.12, 0.16, 0.03);
      oval(brush, colour, 0, 0.04, 0.18);
      oval(brush, "#fff8", -0.06, -0.02, 0.04);
    }
  },
};

function eyes(brush: Brush, x: number, y: number, apart: number): void {
  for (const side of [-1, 1]) {
    oval(brush, "#fff", x + side * apart, y, 0.06);
    oval(brush, INK, x + side * apart, y, 0.03);
  }
}
