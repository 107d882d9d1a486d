// A running game's objects, in the same grid as assets.
import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef, useState } from "react";
import { splitAddress } from "../runtime/format/data/address.js";
import { Tree } from "../tree/tree.js";
import { Grid } from "./grid/grid.js";
import { useHandles, useSession } from "./session/hooks.js";
import { go, hrefOf } from "./session/route.js";

/** The game is asked only while something shows it. */
export function useGame(): Tree | undefined {
  const session = useSession();
  const isConnected = !!session.socket.peer;
  const hasGame = session.games.length > 0;
  useEffect(() => {
    if (!isConnected || !hasGame) return;
    let isOver = false;
    const show = (tree: Tree) => {
      if (isOver) return tree.close();
      session.objects = tree;
      tree.onChange(() => session.changed());
      session.changed();
    };
    const open = () => isOver || Tree.over(session.providers.objects).then(show, () => setTimeout(open, 1000));
    open();
    return () => {
      isOver = true;
      session.objects?.close();
      session.objects = undefined;
    };
  }, [session, isConnected, hasGame]);
  return hasGame ? session.objects : undefined;
}

export function LivePage({ id }: { id: string }) {
  const session = useSession();
  const tree = useGame();
  if (tree) return <Objects tree={tree} id={id} />;
  return (
    <main className="page">
      <h1>{session.games.length > 0 ? "Waiting for the game" : "No game is connected"}</h1>
      <p className="quiet">
        A game that has a live link to this watcher shows its objects and its scripts' entities here.
      </p>
    </main>
  );
}

function Objects({ tree, id }: { tree: Tree; id: string }) {
  const session = useSession();
  const [search, setSearch] = useState("");
  const list = useRef<HTMLDivElement>(null);
  const ids = tree.index.ids.filter((each) => each.toLowerCase().includes(search.toLowerCase()));
  const virtual = useVirtualizer({ count: ids.length, getScrollElement: () => list.current, estimateSize: () => 26 });
  const [handle] = useHandles(tree, id ? [id] : []);
  const { games, socket } = session;
  const step = (by: number) => {
    const to = Math.max(0, Math.min(ids.indexOf(id) + by, ids.length - 1));
    virtual.scrollToIndex(to);
    go(hrefOf("live", ids[to]));
  };
  return (
    <div className="columns">
      <aside className="explorer">
        <div className="bar">
          <input
            type="search"
            placeholder="Search"
            aria-label="Search objects"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
          {games.length > 1 && (
            <select
              aria-label="Game"
              defaultValue={games.at(-1)?.number}
              onChange={({ target }) => socket.ask("chooseGame", Number(target.value))}
            >
              {games.map(({ number, name }) => (
                <option key={number} value={number}>{`${number} ${name}`}</option>
              ))}
            </select>
          )}
        </div>
        <div
          ref={list}
          className="rows flat"
          role="tree"
          aria-label="Objects"
          tabIndex={0}
          onKeyDown={(event) => {
            const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
            if (by) event.preventDefault();
            if (by) step(by);
          }}
        >
          <div style={{ height: virtual.getTotalSize() }}>
            {virtual.getVirtualItems().map(({ index, start }) => {
              const own = ids[index] as string;
              const { type, key } = splitAddress(own);
              return (
                <a
                  key={own}
                  role="treeitem"
                  tabIndex={-1}
                  href={hrefOf("live", own)}
                  aria-selected={own === id}
                  style={{ translate: `0 ${start}px` }}
                >
                  <span>{key}</span>
                  <small>{type.replace("Entity/", "")}</small>
                </a>
              );
            })}
          </div>
        </div>
      </aside>
      <main className="page">
        <header className="title">
          <div>
            <h1>{id ? splitAddress(id).key : "Choose an object on the left"}</h1>
            <p className="quiet">
              {id && `${splitAddress(id).type}. `}Changes here go to the running game, and to no file.
            </p>
          </div>
        </header>
        {handle?.value !== undefined ? (
          <Grid key={id} handle={handle} apply={(commands) => session.apply("objects", commands)} hasMethods />
        ) : (
          handle && <p className="quiet">The game has no such object now.</p>
        )}
      </main>
    </div>
  );
}
