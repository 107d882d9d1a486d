// The language as docs/scripts.md tells it, in the plainest way: it walks the trees of random-scripts.ts, a handler is a
// generator, and no value is ever changed in place. It shares no code with the machine.

export const LIMITS = { stateChanges: 4, textLength: 80, listLength: 8 };

const UNSET = { Number: 0, Bool: false, String: "", Vec2: { x: 0, y: 0 }, "List<Number>": [] };
const STOPPED = Symbol("stopped");
const isVector = (value) => typeof value === "object" && "x" in value;
const isTrue = (value) =>
  Array.isArray(value)
    ? value.length > 0
    : isVector(value)
      ? value.x !== 0 || value.y !== 0
      : value !== 0 && value !== "" && value !== false;
const same = (a, b) =>
  a === b ||
  (typeof a === "object" &&
    Object.keys(a).length === Object.keys(b).length &&
    Object.keys(a).every((k) => a[k] === b[k]));
const ON_NUMBERS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function insist(holds) {
  if (!holds) throw STOPPED;
}

function show(value) {
  const text = Array.isArray(value)
    ? `[${value.join(", ")}]`
    : isVector(value)
      ? `(${value.x}, ${value.y})`
      : String(value);
  insist(text.length <= LIMITS.textLength);
  return text;
}

function operate(operator, a, b) {
  if (operator === "==" || operator === "!=") return same(a, b) === (operator === "==");
  if (typeof a === "string" || typeof b === "string") return show(show(a) + show(b));
  if (isVector(a) || isVector(b))
    return { x: operate(operator, a.x ?? a, b.x ?? b), y: operate(operator, a.y ?? a, b.y ?? b) };
  insist(b !== 0 || !"/%".includes(operator));
  return ON_NUMBERS[operator](a, b);
}

/** What two entities of the script print, each of which is the other's `other`. */
export function evaluate(script, ticks) {
  const world = { script, log: [], tick: 0, started: 0 };
  const entities = ["one", "two"].map((id) => new Entity(world, id));
  for (const [i, entity] of entities.entries()) entity.other = entities[1 - i];
  for (world.tick = 1; world.tick <= ticks; world.tick += 1) for (const entity of entities) entity.update();
  return { printed: world.log, stopped: entities.filter(({ isStopped }) => isStopped).map(({ id }) => id) };
}

class Entity {
  handlers = [];
  changes = 0;

  constructor(world, id) {
    this.world = world;
    this.id = id;
    this.variables = this.initialised(world.script.variables);
  }

  initialised(variables) {
    return new Map(variables.map(({ name, value }) => [name, this.value(value, {}).next().value]));
  }

  update() {
    if (!this.state && !this.isStopped) this.enter("A");
    for (const handler of this.handlers.toSorted((a, b) => a.age - b.age))
      if (this.handlers.includes(handler) && handler.due <= this.world.tick) this.advance(handler);
    if (!this.isStopped && !this.handlers.some(({ name }) => name === "OnUpdate")) this.start("OnUpdate", []);
  }

  enter(name) {
    const { variables, functions } = this.world.script.states.find((state) => state.name === name);
    this.state = { name, functions, variables: this.initialised(variables) };
    this.start("OnEnter", []);
  }

  change(name) {
    insist(!this.isExiting);
    const old = this.state;
    if (old?.name === name) return;
    insist(this.changes < LIMITS.stateChanges);
    this.changes += 1;
    this.isExiting = true;
    if (old) this.start("OnExit", []);
    this.isExiting = false;
    this.handlers = this.handlers.filter(({ owner }) => !owner);
    if (!this.isStopped) this.enter(name);
    this.changes -= 1;
  }

  /** A call of the function that the name means now. */
  frameOf(name, given, left) {
    const within = ({ functions }) => functions.find((each) => each.name === name);
    if (!this.state && !this.isStopped && within(this.world.script.states[0])) this.enter("A");
    const owner = [this.state, left].find((state) => state && within(state));
    const own = within(owner ?? this.world.script);
    const argumentOf = ({ name }, i) => (given[i]?.name === "" ? given[i] : given.find((each) => each.name === name));
    const values = new Map(
      own.parameters.map((each, i) => [each.name, argumentOf(each, i)?.value ?? UNSET[each.type]]),
    );
    const missing = own.parameters.filter((each, i) => each.value && !argumentOf(each, i));
    return {
      own,
      owner,
      values,
      missing,
      seen: { state: this.state },
      scopes: [values, ...(owner ? [owner.variables] : []), this.variables],
    };
  }

  /** After a wait, a top-level function has the functions of the state that the entity is in by then, unless its own was left under it. */
  *run(frame) {
    for (const { name, value } of frame.missing) frame.values.set(name, yield* this.value(value, frame));
    const steps = this.block(frame.own.body, frame);
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value?.value;
      const isLeft = frame.seen.state && frame.seen.state !== this.state;
      yield step.value;
      if (!isLeft) frame.seen.state = this.state;
    }
  }

  start(name, given) {
    const frame = this.frameOf(name, given);
    if (this.isStopped) return { isSuspended: true };
    const handler = { name, owner: frame.owner, age: this.world.started++, steps: this.run(frame) };
    return { frame, ...this.advance(handler) };
  }

  advance(handler) {
    this.handlers = this.handlers.filter((each) => each !== handler);
    try {
      const { done, value } = handler.steps.next();
      if (done) return { result: value };
      handler.due = this.world.tick + Math.max(1, value);
      if (!handler.owner || handler.owner === this.state) this.handlers.push(handler);
      return { isSuspended: true };
    } catch (cause) {
      if (cause !== STOPPED) throw cause;
      this.isStopped = true;
      this.handlers = [];
      return {};
    }
  }

  /** Gives how it was left, unless by its end. */
  *block(statements, outer, own = []) {
    const frame = Object.create(outer, { scopes: { value: [new Map(own), ...outer.scopes] } });
    for (const statement of statements) {
      const exit = yield* this.statement(statement, frame);
      insist(!this.isStopped);
      if (exit) return exit;
    }
  }

  *statement([kind, a, b, c], frame) {
    const value = (node) => this.value(node, frame);
    switch (kind) {
      case "print":
        return void this.world.log.push(show(yield* value(a)));
      case "do":
        return void (yield* value(a));
      case "declare":
        return void frame.scopes[0].set(a.name, yield* value(a.value));
      case "wait":
        return void (yield a);
      case "return":
        return { kind, value: a && (yield* value(a)) };
      case "change":
        this.change(a);
        return { kind: "return" };
      case "list": {
        const item = yield* value(c);
        const list = yield* value(a);
        const changed = b === "Add" ? [...list, item] : list.filter((_, i) => i !== list.indexOf(item));
        insist(changed.length <= LIMITS.listLength);
        return yield* this.store(a, changed, frame);
      }
      case "if":
        for (const [test, body] of a) if (isTrue(yield* value(test))) return yield* this.block(body, frame);
        return b && (yield* this.block(b, frame));
      case "while":
      case "for":
        for (const item of kind === "for" ? yield* value(b) : [1, 2]) {
          if (kind === "while" && !isTrue(yield* value(b))) break;
          const exit = yield* this.block(c, frame, [[a, item]]);
          if (exit?.kind === "return") return exit;
          if (exit?.kind === "break") break;
        }
        return undefined;
      default:
        return { kind };
    }
  }

  *store([kind, a, b], value, frame) {
    if (kind === "part") yield* this.store(a, { ...(yield* this.value(a, frame)), [b]: value }, frame);
    else (kind === "other" ? this.other.variables : frame.scopes.find((scope) => scope.has(a))).set(a, value);
  }

  *value([kind, a, b, c, d], frame) {
    const value = (node) => this.value(node, frame);
    switch (kind) {
      case "number":
      case "text":
        return a;
      case "name":
        return frame.scopes.find((scope) => scope.has(a)).get(a);
      case "other":
        return this.other.variables.get(a);
      case "vector":
        return { x: yield* value(a), y: yield* value(b) };
      case "part":
        return (yield* value(a))[b];
      case "count":
        return (yield* value(a)).length;
      case "contains":
        return (yield* value(a)).indexOf(yield* value(b)) >= 0;
      case "unary":
        return a === "!" ? !isTrue(yield* value(b)) : -(yield* value(b));
      case "item": {
        const item = (yield* value(a))[yield* value(b)];
        insist(item !== undefined);
        return item;
      }
      case "list": {
        const items = [];
        for (const item of a) items.push(yield* value(item));
        return items;
      }
      case "binary":
        if (a === "&&") return isTrue(yield* value(b)) && isTrue(yield* value(c));
        return a === "||"
          ? isTrue(yield* value(b)) || isTrue(yield* value(c))
          : operate(a, yield* value(b), yield* value(c));
      case "assign": {
        const result = b ? operate(b, yield* value(a), yield* value(c)) : yield* value(c);
        yield* this.store(a, result, frame);
        return result;
      }
      case "until":
        for (let waited = 0; !isTrue(yield* value(a)); waited += 1) {
          if (waited >= Math.max(1, b)) return false;
          yield 0;
        }
        return true;
      case "call":
        return yield* this.call(a, b, c, d, frame);
      default:
        return kind === "true";
    }
  }

  *call(target, name, written, type, caller) {
    const given = [];
    for (const [name, node] of written) given.push({ name, node, value: yield* this.value(node, caller) });
    let ended = {};
    if (target) {
      ended = (target === "other" ? this.other : this).start(name, given);
    } else {
      const frame = this.frameOf(name, given, caller.owner ?? caller.seen.state);
      insist(!this.isStopped);
      ended = { frame, result: yield* this.run(frame) };
    }
    insist(!this.isStopped);
    for (const { name, node, value } of ended.isSuspended ? [] : given)
      if (name && node[0] === "name" && !same(value, ended.frame.values.get(name)))
        yield* this.store(node, ended.frame.values.get(name), caller);
    return ended.result ?? UNSET[type];
  }
}
