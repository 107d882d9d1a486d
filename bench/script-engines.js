// `node script-engines.js <engine> <work>` does one piece of work, and prints its checksum and its milliseconds.
import { execFileSync } from "node:child_process";
import { ENTITIES, LUA, luaProgram, luaWorld, startOf, TICKS, VARIANTS } from "./script-work.js";

const [engine, work] = process.argv.slice(2);
const variants = { one: 1, many: VARIANTS }[work];
const lua = LUA[work] ?? luaWorld(variants);
const reported = new Float64Array(1);

function report(x, y) {
  reported[0] += x - y / 2;
}

/** Each gets ready, and gives the function to time. */
const ENGINES = {
  async gamebake() {
    const { loadContent } = await import("../dist/runtime-node.js");
    const { createWorld } = await import("../dist/script.js");
    const world = createWorld(await loadContent("build"), {
      host: { Report: (_, { position }) => report(position.x, position.y) },
    });
    if (!variants) return () => world.spawn(work).send("Run");
    for (let i = 0; i < ENTITIES; i += 1) world.spawn(`entity${i % variants}`, { variables: { position: startOf(i) } });
    return () => {
      for (let tick = 0; tick < TICKS; tick += 1) world.update(1 / 60);
      return 0;
    };
  },

  async fengari() {
    const { lua: api, lauxlib, lualib, to_luastring: bytesOf } = (await import("fengari")).default;
    const state = lauxlib.luaL_newstate();
    lualib.luaL_openlibs(state);
    api.lua_register(state, bytesOf("report"), () => {
      report(api.lua_tonumber(state, 1), api.lua_tonumber(state, 2));
      return 0;
    });
    if (lauxlib.luaL_dostring(state, bytesOf(lua))) throw new Error(api.lua_tojsstring(state, -1));
    return () => {
      api.lua_getglobal(state, bytesOf("run"));
      api.lua_call(state, 0, 1);
      return api.lua_tonumber(state, -1);
    };
  },

  wasmoon: () => wasmoon((api) => api.lua_tonumberx),
  "wasmoon's bare exports": () => wasmoon((api) => api.module._lua_tonumberx),
};

/** Its raw API wraps each export of the WebAssembly module, to convert arguments. A game could go round even that. */
async function wasmoon(numberReaderOf) {
  const { LuaFactory } = await import("wasmoon");
  const { global } = await new LuaFactory().createEngine();
  const { lua: api, address: state } = global;
  const toNumber = numberReaderOf(api);
  const native = () => {
    report(toNumber(state, 1, 0), toNumber(state, 2, 0));
    return 0;
  };
  api.lua_pushcclosure(state, api.module.addFunction(native, "ii"), 0);
  api.lua_setglobal(state, "report");
  global.loadString(lua);
  global.runSync();
  return () => {
    api.lua_getglobal(state, "run");
    api.lua_callk(state, 0, 1, 0, null);
    return api.lua_tonumberx(state, -1, null);
  };
}

if (engine === "lua5.4") {
  process.stdout.write(execFileSync("lua5.4", ["-"], { input: luaProgram(lua) }));
} else {
  const run = await ENGINES[engine]();
  const started = performance.now();
  const checksum = run() + reported[0];
  console.log(JSON.stringify({ checksum, milliseconds: performance.now() - started }));
}
