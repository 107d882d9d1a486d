// This file is the entry `gamebake/script`, which runs baked scripts.
export type {
  Entity,
  Loss,
  Property,
  Quest,
  SavedWorld,
  ScriptError,
  SpawnOptions,
  Task,
  Vec2,
  Vec3,
  World,
  WorldOptions,
} from "./api.js";
export { createWorld } from "./world.js";
