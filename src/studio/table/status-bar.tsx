// The line below the table, which shows an error, or else the number of rows and how to edit them.

interface Props {
  readonly rowCount: number;
  readonly error: string | undefined;
  readonly hasUnsavedText: boolean;
}

export function StatusBar({ rowCount, error, hasUnsavedText }: Props) {
  return (
    // The mark makes the browser ask before it closes the page, even if the unsaved text is off the screen.
    <footer className="status" data-typing={hasUnsavedText ? "" : undefined}>
      {error ? (
        <span className="fault" role="alert">
          {error}
        </span>
      ) : (
        <span className="quiet">
          {rowCount.toLocaleString("en")} rows · type to edit · paste from a spreadsheet · Delete reverts ·{" "}
          <i>inherited values are faint</i>
        </span>
      )}
    </footer>
  );
}
