// Runs one version of a project's widget in an element of its own, and catches whatever it throws.
import type { Widget } from "./api.js";
import type { PropertyFactory } from "./property.js";
import { followUncaught } from "./uncaught.js";

export interface FailureListener {
  /** The widget has thrown. It has been removed, unless it threw in an event handler or a timer of its own. */
  onFailure(cause: unknown): void;
  onCleanupFailure(cause: unknown): void;
}

export class MountedWidget {
  /** Each mount has a new element, so that no listener or shadow root of the last version is left on it. */
  private readonly element = document.createElement("div");
  private cleanup: unknown;
  private isRemoved = false;
  private stopFollowing = () => {};

  constructor(
    private readonly properties: PropertyFactory,
    private readonly listener: FailureListener,
  ) {}

  /** `url` is the address of the widget's module. */
  async start(widget: Widget, url: string, parent: HTMLElement): Promise<void> {
    this.stopFollowing = followUncaught(this.element, url, this.listener.onFailure);
    parent.append(this.element);
    this.element.addEventListener("click", keepFromSubmitting);
    try {
      this.cleanup = await widget(this.element, this.properties.at([]));
      if (this.isRemoved) await this.cleanUp();
    } catch (cause) {
      this.fail(cause);
    }
  }

  /** Tells the widget's listeners of any change, a moment later, so that none runs inside the widget's own `set`. */
  notify(isForced: boolean): void {
    const fail = (cause: unknown) => this.fail(cause);
    this.properties.invalidate();
    Promise.resolve()
      .then(() => this.properties.notify(isForced, fail))
      .catch(fail);
  }

  remove(): void {
    this.isRemoved = true;
    this.stopFollowing();
    void this.cleanUp();
    this.properties.close();
    this.element.remove();
  }

  private fail(cause: unknown): void {
    if (this.isRemoved) return;
    this.remove();
    this.listener.onFailure(cause);
  }

  private async cleanUp(): Promise<void> {
    const { cleanup } = this;
    this.cleanup = undefined;
    try {
      if (typeof cleanup === "function") await cleanup();
    } catch (cause) {
      this.listener.onCleanupFailure(cause);
    }
  }
}

/** A button with no `type` submits the form around it, and a widget does not know when it is in a dialog's form. */
function keepFromSubmitting(event: MouseEvent): void {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (button?.type === "submit" && button.form?.contains(event.currentTarget as Node)) event.preventDefault();
}
