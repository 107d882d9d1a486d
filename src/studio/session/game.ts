// Opens the tree of a running game's objects. The tree is open only while a view shows it, so that a game is not
// queried for nothing.
import { useEffect, useState } from "react";
import { Tree } from "../../tree/tree.js";
import { useSession } from "./hooks.js";

/** Returns the tree of the shown game's objects, or undefined until a game is connected and has answered. */
export function useGame(): Tree | undefined {
  const session = useSession();
  const isConnected = !!session.socket.peer;
  const { game } = session;
  const [openedGame, setOpenedGame] = useState<number>();
  useEffect(() => {
    if (!isConnected || game === undefined) return;
    let isUnmounted = false;
    const show = (tree: Tree) => {
      if (isUnmounted) return tree.close();
      session.objects = tree;
      setOpenedGame(game);
      tree.onChange(() => session.notify());
      session.notify();
    };
    const open = () => isUnmounted || Tree.over(session.providers.objects).then(show, () => setTimeout(open, 1000));
    open();
    return () => {
      isUnmounted = true;
      session.objects?.close();
      session.objects = undefined;
    };
  }, [session, isConnected, game]);
  return openedGame === game ? session.objects : undefined;
}
