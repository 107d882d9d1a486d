// The camera shows the whole room, until a scene takes it closer to some place.
import type { Task, Vec2 } from "gamebake/script";

const SECONDS = 1;
const ZOOM = 0.7;

export class Camera {
  private from: Vec2 | undefined;
  private to: Vec2 | undefined;
  private share = 1;
  private task: Task | undefined;

  /** Without a place, back to the whole room. */
  pan(to: Vec2 | undefined, task: Task): void {
    this.task?.finish();
    Object.assign(this, { from: this.to, to, task, share: 0 });
  }

  update(seconds: number): void {
    this.share = Math.min(1, this.share + seconds / SECONDS);
    if (this.share === 1) this.task?.finish();
  }

  /** Its middle in a room of that size, whose edges it does not pass. */
  viewOf(width: number, height: number): Vec2 & { zoom: number } {
    const eased = this.share * this.share * (3 - 2 * this.share);
    const between = (a: number, b: number) => a + (b - a) * eased;
    const zoom = 1 + ZOOM * between(Number(!!this.from), Number(!!this.to));
    const along = (axis: "x" | "y", size: number) => {
      const middle = (size - 1) / 2;
      const slack = (size - size / zoom) / 2;
      return Math.min(
        Math.max(between(this.from?.[axis] ?? middle, this.to?.[axis] ?? middle), middle - slack),
        middle + slack,
      );
    };
    return { x: along("x", width), y: along("y", height), zoom };
  }
}
