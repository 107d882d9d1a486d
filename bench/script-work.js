// The same work in Zephyr and in Lua. Each entity patrols, chases and rests, and tells the game where it is.

export const ENTITIES = 10_000;
export const TICKS = 200;
export const VARIANTS = 200;

export const ZEPHYR = {
  host: "Native Function Report(Vec2 position)",
  fib: `Function Fib(Number n): Number { if (n < 2) { return n } return Fib(n - 1) + Fib(n - 2) }
    Function Run(): Number { return Fib(27) }`,
  loop: `Function Run(): Number {
    Number sum  Number i
    while (i < 5000000) { sum += (i * 3 + 1) % 7 * .5  i += 1 }
    return sum
  }`,
};

export const LUA = {
  fib: `local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
    function run() return fib(27) end`,
  loop: `function run()
    local sum, i = 0, 0
    while i < 5000000 do sum = sum + (i * 3 + 1) % 7 * .5  i = i + 1 end
    return sum
  end`,
};

const speedOf = (variant) => 2 + variant / 64;
const patienceOf = (variant) => 0.25 + (variant % 8) / 16;

export const zephyrEntity = (variant) => `Vec2 position
Vec2 heading = Vec2(.6, .8)
Vec2 home = Vec2(${variant % 5}, 3)
State Patrol {
  Number time
  OnUpdate() {
    position += heading * (${speedOf(variant)} * deltaTime)
    time += deltaTime
    Report(position)
    if (time > ${patienceOf(variant)}) { ChangeState(Chase) }
  }
}
State Chase {
  OnUpdate() {
    Vec2 way = home - position
    Number distance = Length(way)
    position += way * (${3 * speedOf(variant)} * deltaTime / (distance + .01))
    Report(position)
    if (distance < 1) { ChangeState(Rest) }
  }
}
State Rest {
  Number time
  OnUpdate() {
    heading = Vec2(-heading.y, heading.x)
    time += deltaTime
    Report(position)
    if (time > .2) { ChangeState(Patrol) }
  }
}`;

/** As one writes Lua for speed: vectors as pairs of numbers, and locals for what is used twice. */
const luaEntity = (variant) => `do
  local patrol, chase, rest
  function patrol(e, dt)
    local step = ${speedOf(variant)} * dt
    local x, y, time = e.x + e.hx * step, e.y + e.hy * step, e.time + dt
    e.x, e.y, e.time = x, y, time
    report(x, y)
    if time > ${patienceOf(variant)} then e.state = chase end
  end
  function chase(e, dt)
    local x, y = e.x, e.y
    local wx, wy = e.homeX - x, e.homeY - y
    local distance = sqrt(wx * wx + wy * wy)
    local step = ${3 * speedOf(variant)} * dt / (distance + .01)
    x, y = x + wx * step, y + wy * step
    e.x, e.y = x, y
    report(x, y)
    if distance < 1 then e.state, e.time = rest, 0.0 end
  end
  function rest(e, dt)
    local time = e.time + dt
    e.hx, e.hy, e.time = -e.hy, e.hx, time
    report(e.x, e.y)
    if time > .2 then e.state, e.time = patrol, 0.0 end
  end
  kinds[${variant}] = function(x, y)
    return { x = x, y = y, hx = .6, hy = .8, homeX = ${variant % 5}.0, homeY = 3.0, time = 0.0, state = patrol }
  end
end`;

export const startOf = (index) => ({ x: index % 100, y: Math.floor(index / 100) / 4 });

/** The loop over entities is in Lua too, so that only the native call crosses to JavaScript. */
export const luaWorld = (variants) => `local kinds, entities, sqrt, report = {}, {}, math.sqrt, report
${Array.from({ length: variants }, (_, variant) => luaEntity(variant)).join("\n")}
for i = 0, ${ENTITIES - 1} do entities[i + 1] = kinds[i % ${variants}](i % 100 + 0.0, i // 100 / 4) end
function run()
  for tick = 1, ${TICKS} do
    for i = 1, #entities do local e = entities[i] e.state(e, 1 / 60) end
  end
  return 0
end`;

/**
 * Makes Lua's work a whole program for native Lua, which prints what script-engines.js does. With no game to call,
 * `report` is written in Lua. `os.clock` counts CPU time, since Lua's other clock has only whole seconds.
 */
export const luaProgram = (work) => `local reported = 0.0
function report(x, y) reported = reported + (x - y / 2) end
${work}
local started = os.clock()
local checksum = run() + reported
print(string.format('{"checksum":%.17g,"milliseconds":%.3f}', checksum, (os.clock() - started) * 1000))`;
