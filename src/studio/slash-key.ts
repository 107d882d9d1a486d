// Binds the slash key, which moves the focus to the search field of the current view.

/** Returns a function that removes the binding. A slash in a text field or a dialog is left alone. */
export function listenForSlash(search: HTMLInputElement | null): () => void {
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== "/" || (event.target as HTMLElement).closest("input, textarea, dialog")) return;
    event.preventDefault();
    search?.select();
  };
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}
