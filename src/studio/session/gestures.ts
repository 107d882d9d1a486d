// Makes one gesture act once, in every view. The second click of a double click, or a key that repeats, would act on
// whatever the first had moved under the pointer or the focus, such as the next item's Remove button.

/** The controls that do something when they are clicked. */
const ACTING = "button, [type=checkbox], [role=option]";
/** These controls may be clicked in quick succession, since they change only the view, undo, or are a project's. */
const REPEATABLE =
  "[data-repeatable], .module *, [aria-expanded], [aria-pressed], [role=columnheader] *, .top *, .react-flow__controls *";

/** Stops the repeats before any component sees them. Returns a function that removes the listeners. */
export function ignoreRepeats(): () => void {
  let hasActed = false;
  const stop = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const onMouse = (event: MouseEvent) => {
    const control = event.target instanceof Element ? event.target.closest(ACTING) : null;
    const isActing = !!control && !control.matches(REPEATABLE);
    if (event.detail > 1 && (hasActed || isActing)) stop(event);
    else if (event.detail === 1 && event.type === "mousedown") hasActed = isActing;
  };
  const onKey = (event: KeyboardEvent) => {
    if (event.repeat && event.target instanceof Element && actsOn(event.key, event.target)) stop(event);
  };
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  addEventListener("mousedown", onMouse, options);
  addEventListener("click", onMouse, options);
  addEventListener("keydown", onKey, options);
  return () => listening.abort();
}

/** Whether the key presses, submits or changes the control. A button acts on Space only when the key is let go. */
function actsOn(key: string, control: Element): boolean {
  if (key === "Enter") return control.matches("button, input, select");
  return key.startsWith("Arrow") && control.matches("select");
}
