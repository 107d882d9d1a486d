// Tests which requests the watcher's server refuses, and that bad clients cannot bring it down.
import { once } from "node:events";
import { statSync } from "node:fs";
import { request } from "node:http";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { linked, soon, toolFor, watching } from "../support/live.js";
import { oneType } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

async function startWatcher(listen = {}) {
  const project = oneType(object({ hp: integer, text: string }), { "orc.ini": "hp = 1" });
  const watch = await watching(project, { listen: { port: 0, ...listen } });
  const { port, pathname } = new URL(watch.addresses.live);
  const status = async (path, headers = {}, method = "GET") => {
    const [response] = await once(request({ host: "127.0.0.1", port, path, headers, method }).end(), "response");
    return response.resume().statusCode;
  };
  return { project, watch, port, game: pathname, tool: new URL(watch.addresses.tools).pathname, status };
}

function tryToOpen(url, options = {}) {
  const socket = new WebSocket(url, options);
  return once(socket, "open").then(
    () => socket,
    () => undefined,
  );
}

test("it needs the token, its own Host and a known Origin, and listens on loopback", async () => {
  const { project, watch, port, game, tool, status } = await startWatcher({ origins: ["https://game.example/"] });
  const manifest = `${game}/build/manifest.json`;
  expect(watch.addresses.live).toMatch(/^ws:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}$/);
  expect(statSync(project.path(".bake/live.json")).mode & 0o077).toBe(0);
  for (const [path, headers, wanted] of [
    [manifest, {}, 200],
    [manifest, { origin: "http://localhost:5173" }, 200],
    [manifest, { origin: "https://game.example" }, 200],
    [manifest, { origin: "https://other.example" }, 403],
    [manifest, { origin: "http://localhost.other.example" }, 403],
    [manifest, { origin: "null" }, 403],
    [manifest, { host: `other.example:${port}` }, 403],
    ["/build/manifest.json", {}, 403],
    [`/${"0".repeat(32)}/build/manifest.json`, {}, 403],
    [tool, { origin: "http://localhost:5173" }, 403],
  ]) {
    expect([path, headers, await status(path, headers)]).toEqual([path, headers, wanted]);
    const socket = await tryToOpen(`ws://127.0.0.1:${port}${path.replace("/build/manifest.json", "")}`, { headers });
    expect([path, headers, !!socket]).toEqual([path, headers, wanted === 200]);
  }
  expect((await startWatcher()).game).not.toBe(game);
});

test("it serves the build's files and nothing else", async () => {
  const { project, game, status } = await startWatcher();
  project.write({ "build/packs/notes.txt": "mine" });
  expect(await status(`${game}/build/${project.manifest().packs[0].file}`)).toBe(200);
  for (const file of ["../bake.json", "%2e%2e/bake.json", "packs/../../t/orc.ini", "packs/notes.txt", "content.ts", ""])
    expect([file, await status(`${game}/build/${file}`)]).toEqual([file, 404]);
  expect(await status(`${game}/build/manifest.json`, {}, "DELETE")).toBe(405);
  expect(await status(`${game}/build/manifest.json`, { "content-length": 2 ** 30 }, "POST")).toBe(413);
});

test("a game's token reaches no other game, and bad messages harm nobody", async () => {
  const { project, watch } = await startWatcher();
  const { content, next } = await linked(project, watch.addresses.live);
  const socket = await tryToOpen(watch.addresses.live);
  const replies = [];
  socket.on("message", (text) => replies.push(JSON.parse(text)));
  for (const text of ["", "{", "null", "[".repeat(100_000), '"\\u0001nx"', Buffer.from([255, 0]), '{"call": 7}'])
    socket.send(text);
  socket.send(JSON.stringify({ call: 1, method: "objects.index" }));
  socket.send(JSON.stringify({ call: 2, method: "hello", value: { protocol: 99 } }));
  socket.send(JSON.stringify({ call: 3, method: "hello", value: null }));
  await soon(() => replies.map(({ failure }) => failure)).toEqual([
    "there is no such method",
    expect.stringContaining("different versions"),
    expect.any(String),
  ]);
  socket.send(Buffer.alloc(2 ** 24 + 1));
  expect((await once(socket, "close"))[0]).toBe(1009);
  project.write({ "t/orc.ini": "hp = 2" });
  await next();
  expect(content.get("T", "orc").hp).toBe(2);
});

test("a client that reads nothing is dropped, and a flood of errors is cut short", async () => {
  const { project, watch } = await startWatcher();
  const { link } = await linked(project, watch.addresses.live);
  link.expose("T", "big", { text: "x".repeat(2 ** 20) });
  const flooder = await tryToOpen(watch.addresses.live);
  flooder.send(JSON.stringify({ call: 1, method: "hello", value: { protocol: 1, name: "flooder" } }));
  for (let i = 0; i < 500; i += 1) flooder.send(JSON.stringify({ method: "notice", value: { message: i } }));
  flooder.close();
  await soon(() => watch.news.at(-1)).toBe("disconnected");
  expect(watch.news.slice(2, -1)).toEqual(
    [...Array(30).keys()].map(String).concat(expect.stringContaining("more to say")),
  );

  const slow = await tryToOpen(watch.addresses.tools.replace("http", "ws"));
  slow.pause();
  const ask = () => slow.send(JSON.stringify({ call: 1, method: "objects.read", value: ["T:big"] }), () => {});
  slow.on("error", () => {});
  await soon(() => ask() ?? slow.readyState).toBe(WebSocket.CLOSED);
  expect((await (await toolFor(project)).index()).ids).toEqual(["T:big"]);
});

test("a port in use is refused by name if it was asked for, and otherwise the next is taken", async () => {
  const { project, port } = await startWatcher();
  await expect(watching(project, { listen: { port: Number(port) } })).rejects.toThrow(`port ${port} is in use`);
  const [one, other] = [await watching(project, { listen: {} }), await watching(project, { listen: {} })];
  expect(new URL(one.addresses.live).port).not.toBe(new URL(other.addresses.live).port);
});

test("its addresses come back after another watcher has taken them away", async () => {
  const { project, watch } = await startWatcher();
  await (await watching(project)).close();
  await soon(() => project.has(".bake/live.json") && JSON.parse(project.read(".bake/live.json"))).toEqual(
    watch.addresses,
  );
});
