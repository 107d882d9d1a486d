// Shows what importing a spreadsheet would change, or why it is refused, and applies it as one step for undo.
import type { ImportPreview, ImportRequest } from "../../server/studio/api.js";
import type { CommandResult } from "../../tree/commands.js";
import { Dialog } from "../dialog.js";
import { DiagnosticList } from "../problems.js";
import { useSession } from "../session/hooks.js";

interface Props {
  readonly request: ImportRequest;
  readonly preview: ImportPreview;
  onClose(): void;
}

export function ImportDialog({
  request,
  preview: { version, summary, changes, newKeys, diagnostics },
  onClose,
}: Props) {
  const session = useSession();
  const apply = async (): Promise<CommandResult> => {
    if (version === undefined) return { ok: true };
    const send = () => session.socket.ask<CommandResult>("applyImport", { ...request, version });
    return session.write("sources", `the import of ${request.file}`, send);
  };
  return (
    <Dialog title={`Import ${request.file}`} action={version ? "Apply" : "Close"} onSubmit={apply} onClose={onClose}>
      <div className="import">
        <p>{summary.join("\n")}</p>
        {diagnostics.length > 0 && <DiagnosticList diagnostics={diagnostics} hasLinks={false} />}
        {changes.length + newKeys.length > 0 && (
          <table>
            <thead>
              <tr>
                {["Asset", "Column", "Before", "After"].map((heading) => (
                  <th key={heading}>{heading}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {changes.map(({ key, column, before, after }) => (
                <tr key={JSON.stringify([key, column])}>
                  <td>{key}</td>
                  <td>{column}</td>
                  <td className="quiet">{before}</td>
                  <td>{after}</td>
                </tr>
              ))}
              {newKeys.map((key) => (
                <tr key={key}>
                  <td>{key}</td>
                  <td colSpan={3}>a new asset</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
    </Dialog>
  );
}
