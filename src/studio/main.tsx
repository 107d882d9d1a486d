// The entry of the studio's page. It opens the session, and renders the app.
import { createRoot } from "react-dom/client";
import { App } from "./app.js";
import { SessionContext } from "./session/hooks.js";
import { Session } from "./session/session.js";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/grid.css";
import "./styles/table.css";
import "./styles/texts.css";
import "./styles/preview.css";
import "./styles/modules.css";
import "@xyflow/react/style.css";
import "./styles/quests.css";

createRoot(document.getElementById("studio") as HTMLElement).render(
  <SessionContext value={new Session()}>
    <App />
  </SessionContext>,
);
