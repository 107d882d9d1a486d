// The table's buttons that export a type as a spreadsheet, and import one that the user chooses.
import { useRef, useState } from "react";
import type { ExportedFile, ImportPreview, ImportRequest } from "../../server/studio/api.js";
import { useSession } from "../session/hooks.js";
import { ImportDialog } from "./import-dialog.js";

const EXTENSIONS = ["csv", "xlsx"];
/** A message to the watcher may have 16 MiB, and base64 makes a file a third larger. */
const MAX_FILE_MEGABYTES = 12;

export function SpreadsheetButtons({ type }: { type: string }) {
  const session = useSession();
  const chooser = useRef<HTMLInputElement>(null);
  const [isBusy, setBusy] = useState(false);
  const [chosen, setChosen] = useState<{ request: ImportRequest; preview: ImportPreview }>();
  const run = (work: Promise<void>) => {
    setBusy(true);
    work.catch(({ message }: Error) => session.showToast(message, true)).finally(() => setBusy(false));
  };
  const download = async (file: string) => {
    const { base64, leftOut } = await session.askAfterEdits<ExportedFile>("exportTable", { type, file });
    const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    Object.assign(document.createElement("a"), { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    if (leftOut.length > 0) throw new Error(`${file} lacks what has errors: ${leftOut.slice(0, 10).join(", ")}`);
  };
  const preview = async (file: File) => {
    if (file.size > MAX_FILE_MEGABYTES * 1e6)
      throw new Error(`${file.name} is larger than ${MAX_FILE_MEGABYTES} MB; import it with \`bake import\``);
    const request = { type, file: file.name, base64: await base64Of(file) };
    setChosen({ request, preview: await session.askAfterEdits("previewImport", request) });
  };
  return (
    <>
      {EXTENSIONS.map((extension) => (
        <button key={extension} type="button" disabled={isBusy} onClick={() => run(download(`${type}.${extension}`))}>
          Export {extension.toUpperCase()}
        </button>
      ))}
      <button type="button" disabled={isBusy} onClick={() => chooser.current?.click()}>
        Import…
      </button>
      <input
        ref={chooser}
        type="file"
        hidden
        accept=".csv,.tsv,.xlsx"
        onChange={({ target }) => {
          const file = target.files?.[0];
          // The browser reports no change if the file that is chosen next is the same one.
          target.value = "";
          if (file) run(preview(file));
        }}
      />
      {chosen && <ImportDialog {...chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:(.*,)?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
