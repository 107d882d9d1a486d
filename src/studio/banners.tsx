// What the user must know, whichever view is open.
import { IconButton } from "./icons.js";
import { useSession } from "./session/hooks.js";
import { hrefOf } from "./session/route.js";

export function Banners() {
  const session = useSession();
  const { socket, unsent, summary } = session;
  return (
    <div role="alert">
      {socket.hasTried && !socket.peer && (
        <p className="banner">
          <b>The connection to the watcher is lost.</b> Nothing can be saved until it is back. A watcher that is started
          again prints a new address.
        </p>
      )}
      {unsent.map((edit) => (
        <p className="banner" key={edit.what}>
          <b>Not saved:</b> {edit.what}
          <button type="button" disabled={!socket.peer} onClick={() => session.settle(edit, true)}>
            Save now
          </button>
          <button type="button" onClick={() => session.settle(edit, false)}>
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

export function Note() {
  const session = useSession();
  const { note } = session;
  return (
    <div role="status">
      {note && (
        <p className={note.isFault ? "note fault" : "note"}>
          <span>{note.text}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => session.dismiss()} />
        </p>
      )}
    </div>
  );
}
