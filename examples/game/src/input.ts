// The keyboard, as the actions that settings.ini names.
import type { Content } from "../../../build/content.js";

export class Input {
  private readonly held = new Set<string>();
  private readonly pressed = new Set<string>();

  constructor(private readonly content: Content) {
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (Object.values(this.keys).flat().includes(event.code)) event.preventDefault();
      if (!event.repeat) this.pressed.add(event.code);
      this.held.add(event.code);
    });
    addEventListener("keyup", ({ code }) => this.held.delete(code));
    addEventListener("blur", () => this.held.clear());
  }

  private get keys() {
    return this.content.get("Settings", "settings").keys;
  }

  /** A tap between two frames counts. */
  holds(action: string): boolean {
    return this.took(action) || !!this.keys[action]?.some((code) => this.held.has(code));
  }

  /** It was pressed since the last frame. */
  took(action: string): boolean {
    return !!this.keys[action]?.some((code) => this.pressed.has(code));
  }

  forget(): void {
    this.pressed.clear();
  }
}
