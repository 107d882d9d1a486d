// Tells when a gesture in a project's widget begins and ends: a drag, a key that is held, or the use of the browser's
// colour picker. The studio makes one edit of each, so a widget needs no code for undo.

export interface GestureListener {
  begin(): void;
  end(): void;
  /** Is called for Escape during a gesture. Returns whether the gesture had anything to give up. */
  cancel(): boolean;
}

const MODIFIER_KEYS = ["Shift", "Control", "Alt", "Meta"];

/** Returns a function that removes the listeners. They capture, so that a widget cannot hide an event from them. */
export function followGestures(element: HTMLElement, listener: GestureListener): () => void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const held = new Set<"pointer" | "key" | "picker">();
  type Hold = Parameters<typeof held.add>[0];
  const hold = (what: Hold) => {
    if (held.size === 0) listener.begin();
    held.add(what);
  };
  const release = (...what: Hold[]) => {
    if (what.filter((each) => held.delete(each)).length > 0 && held.size === 0) listener.end();
  };
  const onEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || held.size === 0 || !listener.cancel()) return;
    event.preventDefault();
    event.stopPropagation();
  };
  // Enter submits a dialog while the key is still down, and the dialog takes the focus before it reads its value.
  const onFocusOut = ({ relatedTarget }: FocusEvent) => {
    release("picker");
    if (relatedTarget instanceof Node && !element.contains(relatedTarget)) release("key");
  };
  const releasePicker = () => release("picker");
  // A shadow root hides an event's target, and lets no `change` out.
  const onInput = (event: Event) => {
    const [control] = event.composedPath();
    if (!(control instanceof HTMLInputElement) || control.type !== "color") return;
    hold("picker");
    control.addEventListener("change", releasePicker, options);
  };

  element.addEventListener("pointerdown", ({ button }) => button === 0 && hold("pointer"), options);
  element.addEventListener("keydown", ({ key }) => MODIFIER_KEYS.includes(key) || hold("key"), options);
  element.addEventListener("input", onInput, options);
  // A menu or an alert swallows the release of the pointer, so later events stand in for it.
  element.addEventListener("change", ({ isTrusted }) => isTrusted && release("pointer"), options);
  element.addEventListener("focusout", onFocusOut, options);
  addEventListener("pointermove", ({ buttons }) => buttons === 0 && release("pointer"), options);
  for (const event of ["pointerup", "pointercancel"]) addEventListener(event, () => release("pointer"), options);
  addEventListener("keyup", () => release("key"), options);
  addEventListener("keydown", onEscape, options);
  addEventListener("blur", () => release("pointer", "key"), { signal: listening.signal });
  return () => listening.abort();
}
