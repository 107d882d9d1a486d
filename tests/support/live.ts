// A watcher with its server, and the games and tools that connect to it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { connect } from "../../src/live/node.js";
import { remoteProvider } from "../../src/rpc/remote.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { connectToWatcher } from "../../src/server/connect-to-watcher.js";
import { LiveWatch } from "../../src/server/live-watch.js";

export const soon = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });

/** `news` has what the terminal would show of games. */
export async function watching(project, settings = {}) {
  const news = [];
  const watch = new LiveWatch(
    { folder: project.dir, listen: { port: 0 }, ...settings },
    { onReport() {}, onGameNews: ({ message, details = [] }) => news.push([message, ...details].join("\n")) },
  );
  await watch.start();
  onTestFinished(() => watch.close());
  return Object.assign(watch, { news });
}

export async function linked(project, url, options = {}, out = "build") {
  const content = await loadContent(project.path(out), options);
  const link = await connect(content, url);
  onTestFinished(() => link.close());
  const next = async () => {
    await soon(() => link.isWaiting).toBe(true);
    return link.apply();
  };
  return { content, link, next };
}

/** The game's objects, as a tool has them. */
export async function toolFor(project) {
  const { peer, close } = await connectToWatcher(project.dir, undefined);
  onTestFinished(close);
  const objects = remoteProvider(peer, "objects");
  return Object.assign(objects, { value: async (id) => (await objects.read([id]))[0]?.value });
}

/** Runs Node until it has printed a URL, which is the pattern's group. */
export async function startServer(project, words, pattern) {
  const { VITEST: _, NODE_ENV: __, ...env } = process.env;
  const child = spawn(process.execPath, words, { cwd: project.dir, env: { ...env, NO_COLOR: "1" } });
  const ended = once(child, "exit");
  const server = { printed: "", url: "", stop: () => child.kill() && ended };
  onTestFinished(server.stop);
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (server.printed += text));
  await soon(() => server.printed).toMatch(pattern);
  server.url = pattern.exec(server.printed)[1];
  return server;
}
