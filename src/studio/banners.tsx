// The messages that show in every view: banners for a lost connection, unsent edits and a broken project, and the
// toast.
import { IconButton } from "./icons.js";
import { useSession } from "./session/hooks.js";
import { hrefOf } from "./session/route.js";

export function Banners() {
  const session = useSession();
  const { socket, unsentEdits, summary } = session;
  return (
    <div role="alert">
      {socket.hasTried && !socket.peer && (
        <p className="banner">
          <b>The connection to the watcher is lost.</b> Nothing can be saved until it is back. A watcher that is started
          again prints a new address.
        </p>
      )}
      {unsentEdits.map((edit) => (
        <p className="banner" key={edit.description}>
          <b>Not saved:</b> {edit.description}
          <button type="button" disabled={!socket.peer} onClick={() => session.resolveUnsent(edit, true)}>
            Save now
          </button>
          <button type="button" onClick={() => session.resolveUnsent(edit, false)}>
            Discard
          </button>
        </p>
      ))}
      {summary?.failure && (
        <p className="banner">
          <b>Nothing can be built:</b> {summary.failure}. <a href={hrefOf("problems")}>See the problems</a>
        </p>
      )}
    </div>
  );
}

export function Toast() {
  const session = useSession();
  const { toast, unsavedTexts } = session;
  const lines = [...unsavedTexts, ...(toast ? [toast.text] : [])];
  return (
    <div role="status">
      {lines.length > 0 && (
        <p className={toast?.isError || unsavedTexts.length > 0 ? "note fault" : "note"}>
          <span>{lines.join("\n")}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => session.dismissMessages()} />
        </p>
      )}
    </div>
  );
}
