// Marks a project's widget while it holds typed text that it has not set yet. As for an ordinary field, the mark leaves
// Ctrl+Z to the browser, and makes the browser ask before it closes the page.

export function markTyping(element: HTMLElement | null, isTyping: boolean): void {
  element?.toggleAttribute("data-typing", isTyping);
}

/** Returns a function that removes the listeners. They capture, so that a `set` for the same event removes the mark. */
export function followTyping(element: HTMLElement): () => void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  // A slider, a menu or a checkbox sends an `input` that is no `InputEvent`.
  element.addEventListener("input", (event) => markTyping(element, event instanceof InputEvent), options);
  element.addEventListener("focusout", () => markTyping(element, false), options);
  return () => listening.abort();
}
