// Tests what the studio's page sends to the watcher as its listeners come and go.
import { expect, onTestFinished, test, vi } from "vitest";
import { StudioSocket } from "../../src/studio/session/socket.js";

test("a page listens without a gap for as long as it has any listener", () => {
  const sent = [];
  const socket = Object.assign(new EventTarget(), { readyState: 1, send: (text) => sent.push(text) });
  vi.stubGlobal("location", { host: "", pathname: "" });
  vi.stubGlobal("WebSocket", new Proxy(EventTarget, { construct: () => socket }));
  onTestFinished(() => vi.unstubAllGlobals());
  const provider = new StudioSocket(() => {}).provider("sources");
  const stopFirst = provider.subscribe(() => {});
  socket.dispatchEvent(new Event("open"));
  const stopSecond = provider.subscribe(() => {});
  stopFirst();
  expect(sent).toEqual([expect.stringMatching(/sources\.listen.*true/)]);
  stopSecond();
  expect(sent.slice(1)).toEqual([expect.stringMatching(/sources\.listen.*false/)]);
});
