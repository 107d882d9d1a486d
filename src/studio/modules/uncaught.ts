// Finds the widget that is to blame for an error that nothing caught, as one from its own event handler or timer. The
// stack names the module. Where the page shows that module several times, the one that the user last used is blamed.

const USER_EVENTS = ["pointerdown", "focusin", "keydown"];

let lastUsed: { readonly element: HTMLElement; readonly folder: string } | undefined;

/** `url` is the module's address. Returns a function that stops listening. */
export function followUncaught(element: HTMLElement, url: string, onError: (cause: unknown) => void): () => void {
  // Each version of a module is served with its imports from a folder of its own.
  const folder = `/${url.split("/", 2).join("/")}/`;
  const listening = new AbortController();
  const { signal } = listening;
  const onUncaught = (cause: unknown, file = "") => {
    const isOfModule = `${file} ${cause instanceof Error ? cause.stack : ""}`.includes(folder);
    if (isOfModule && (lastUsed?.folder !== folder || lastUsed.element === element)) onError(cause);
  };
  const onUse = () => {
    lastUsed = { element, folder };
  };
  for (const event of USER_EVENTS) element.addEventListener(event, onUse, { capture: true, signal });
  addEventListener("error", ({ error, message, filename }) => onUncaught(error ?? message, filename), { signal });
  addEventListener("unhandledrejection", ({ reason }) => onUncaught(reason), { signal });
  return () => {
    listening.abort();
    if (lastUsed?.element === element) lastUsed = undefined;
  };
}
