// The Live tab, which shows a running game's objects in the same grid as assets.
import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef, useState } from "react";
import { splitAddress } from "../runtime/format/data/address.js";
import type { Tree } from "../tree/tree.js";
import { Grid } from "./grid/grid.js";
import { useGame } from "./session/game.js";
import { useHandles, useSession } from "./session/hooks.js";
import { hrefOf, navigate } from "./session/route.js";

export function LivePage({ id }: { id: string }) {
  const session = useSession();
  const tree = useGame();
  // The menu stays while a game is opened, so that it keeps the focus, and a game that hangs can be left.
  return (
    <>
      {session.games.length > 1 && <GameMenu />}
      {tree ? <Objects tree={tree} id={id} /> : <NoObjects hasGame={session.games.length > 0} />}
    </>
  );
}

function GameMenu() {
  const session = useSession();
  return (
    <div className="game-menu">
      Game
      <select
        aria-label="Game"
        value={session.game}
        onChange={({ target }) => session.chooseGame(Number(target.value))}
      >
        {session.games.map(({ number, name }) => (
          <option key={number} value={number}>{`${number} ${name}`}</option>
        ))}
      </select>
    </div>
  );
}

function NoObjects({ hasGame }: { hasGame: boolean }) {
  return (
    <main className="page">
      <h1>{hasGame ? "Waiting for the game" : "No game is connected"}</h1>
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
  const step = (by: number) => {
    const to = Math.max(0, Math.min(ids.indexOf(id) + by, ids.length - 1));
    virtual.scrollToIndex(to);
    navigate(hrefOf("live", ids[to]));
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
              const objectId = ids[index] as string;
              const { type, key } = splitAddress(objectId);
              return (
                <a
                  key={objectId}
                  role="treeitem"
                  tabIndex={-1}
                  href={hrefOf("live", objectId)}
                  aria-selected={objectId === id}
                  style={{ translate: `0 ${start}px` }}
                >
                  <span>{key}</span>
                  <small>{type.replace("Entity/", "")}</small>
                </a>
              );
            })}
          </div>
          {ids.length === 0 && (
            <p className="quiet empty">{search ? "Nothing matches" : "The game shows no objects yet"}</p>
          )}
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
