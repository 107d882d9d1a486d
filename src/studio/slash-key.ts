// Binds the slash key, which moves the focus to the search field of the current view.

/** Returns a function that removes the binding. A slash in a text field, a dialog or a widget is left alone. */
export function listenForSlash(search: HTMLInputElement | null): () => void {
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== "/" || (event.target as HTMLElement).closest("input, textarea, dialog, .module")) return;
    event.preventDefault();
    search?.select();
  };
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}
