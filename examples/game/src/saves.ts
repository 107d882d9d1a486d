// One saved game, in the browser's storage. Both of its parts open after schemas and scripts have changed.
import { decodeSave, encodeSave } from "gamebake/runtime";
import { Game } from "./game.js";

const SLOT = "drowned-lantern";

export function saveGame(game: Game): void {
  if (game.isUiHidden) {
    game.tell(game.label("notSaved"));
    return;
  }
  const progress = [...encodeSave(game.content, "Progress", { ...game.progress })];
  localStorage.setItem(SLOT, JSON.stringify({ progress, world: game.world.save() }));
  game.tell(game.label("saved"));
}

/** The game goes on as it was, if there is no save that opens. */
export function loadGame(current: Game): Game {
  const { content } = current;
  try {
    const text = localStorage.getItem(SLOT);
    if (text === null) throw new Error("there is no save yet");
    const { progress, world } = JSON.parse(text);
    const game = new Game(content, { progress: decodeSave(content, "Progress", Uint8Array.from(progress)), world });
    game.follow({ added: [], changed: [], removed: [] });
    game.tell(game.label("loaded"));
    return game;
  } catch (cause) {
    current.tell(current.label("notLoaded", { reason: (cause as Error).message }));
    return current;
  }
}
