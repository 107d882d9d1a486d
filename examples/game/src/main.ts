// Loads the content, and runs the frames. The live link is three lines of it.
import { connect, contentUrl } from "virtual:gamebake";
import { load } from "../../../build/content.js";
import { Scene } from "./draw/scene.js";
import { Game } from "./game.js";
import { showHud } from "./hud.js";
import { Input } from "./input.js";
import { play } from "./play.js";
import { loadGame, saveGame } from "./saves.js";

/** A slow frame must not carry anyone through a wall. */
const LONGEST_STEP = 1 / 15;

const content = await load(contentUrl);
const link = await connect(content, { name: "sample" });
const input = new Input(content);
const scene = new Scene(document.querySelector("canvas") as HTMLCanvasElement);
let game = begin(new Game(content));
let last = performance.now();

function begin(next: Game): Game {
  link?.expose("Progress", "current", next.progress);
  return next;
}

async function nextLanguage(): Promise<void> {
  const { languages, language } = content;
  await content.setLanguage(languages[(languages.indexOf(language) + 1) % languages.length] as string);
  // Villagers were given their lines when they were spawned.
  game.follow({ added: [], changed: [], removed: [] });
}

function frame(now: number): void {
  requestAnimationFrame(frame);
  const seconds = Math.min(Math.max(0, now - last) / 1000, LONGEST_STEP);
  last = now;

  const change = link?.apply();
  if (change) game.follow(change);

  if (input.took("save")) saveGame(game);
  if (input.took("load")) game = begin(loadGame(game));
  if (input.took("language")) nextLanguage().catch((error) => game.tell(error.message));
  play(game, input, seconds);
  input.forget();
  scene.draw(game, now / 1000);
  showHud(game);
}

requestAnimationFrame(frame);
