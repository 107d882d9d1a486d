// Opens the tree of a running game's objects. The tree is open only while a view shows it, so that a game is not
// queried for nothing.
import { useEffect } from "react";
import { Tree } from "../../tree/tree.js";
import { useSession } from "./hooks.js";

/** Returns the tree of the connected game's objects, or undefined until a game is connected and has answered. */
export function useGame(): Tree | undefined {
  const session = useSession();
  const isConnected = !!session.socket.peer;
  const hasGame = session.games.length > 0;
  useEffect(() => {
    if (!isConnected || !hasGame) return;
    let isUnmounted = false;
    const show = (tree: Tree) => {
      if (isUnmounted) return tree.close();
      session.objects = tree;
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
  }, [session, isConnected, hasGame]);
  return hasGame ? session.objects : undefined;
}
