// Random scripts that have no errors and whose loops end: as trees of lists for the reference evaluator, and as text.
import fc from "fast-check";

const LIST = "List<Number>";
const TYPES = ["Number", "Number", "Bool", "String", "Vec2", LIST];
const STATES = ["A", "B", "C"];

export const randomScript = fc.array(fc.nat(719), { minLength: 300, maxLength: 1500, size: "max" }).map((dice) => {
  let thrown = 0;
  return new Author((sides) => (dice[thrown++] ?? 0) % sides).script();
});

class Author {
  names = 0;
  /** Each may call only those before it. A calm one neither waits nor changes the state. */
  headings = [];

  constructor(roll) {
    this.roll = roll;
    this.pick = (choices) => choices[roll(choices.length)];
    this.some = (most, make) => Array.from({ length: roll(most + 1) }, (_, i) => make(i));
  }

  script() {
    const { pick, roll, some } = this;
    const declare = (type, scope) => {
      const variable = {
        type,
        name: `v${this.names++}`,
        value: this.value(type, { variables: scope, callable: [], isInitial: true }, 1),
      };
      scope.push(variable);
      return variable;
    };
    this.top = [];
    for (const type of TYPES) declare(type, this.top);
    const states = STATES.map((name) => {
      const scope = [...this.top];
      return { name, variables: some(2, () => declare(pick(TYPES), scope)), functions: [], scope };
    });
    const functions = [];
    for (let i = 0; i < 4; i += 1) {
      const result = pick([undefined, ...TYPES]);
      const parameters = some(3, (k) => ({ name: `p${k}`, type: pick(TYPES) }));
      const heading = {
        name: `F${i}`,
        result,
        parameters,
        isCalm: roll(2) === 0,
        overriders: states.filter(() => roll(5) === 4),
      };
      functions.push(this.function(heading, this.top));
      for (const state of heading.overriders)
        state.functions.push(this.function({ ...heading, parameters: parameters.toReversed() }, state.scope));
      this.headings.push(heading);
    }
    for (const state of states)
      for (const name of ["OnEnter", "OnUpdate", "OnExit"])
        state.functions.push(this.function({ name, parameters: [], isCalm: name === "OnExit" }, state.scope));
    return { variables: this.top, functions, states };
  }

  function({ name, result, parameters, isCalm }, outer) {
    const usual = (type) => (this.roll(3) === 2 ? this.value(type, { variables: outer, callable: [] }, 1) : undefined);
    const at = {
      variables: [...outer, ...parameters],
      callable: this.headings.filter((each) => each.isCalm || !isCalm),
      isCalm,
      result,
    };
    const body = this.block(at, 2);
    return {
      name,
      result,
      parameters: parameters.map((each) => ({ ...each, value: usual(each.type) })),
      body: result
        ? [
            ["if", [[["true"], body]]],
            ["return", this.value(result, at, 2)],
          ]
        : body,
    };
  }

  block(outer, depth) {
    const at = { ...outer, variables: [...outer.variables], own: new Set() };
    return [...this.some(3, () => this.statement(at, depth)), ["print", ["name", this.pick(at.variables).name]]];
  }

  statement(at, depth) {
    const { pick } = this;
    const value = (type = pick(TYPES)) => this.value(type, at, 2);
    const guarded = (statement) => ["if", [[value(), [statement]]]];
    const inner = (more) => this.block({ ...at, ...more }, depth - 1);
    const assignment = () => this.assignment(pick(TYPES), at, 2);
    const call = () => ["do", this.call(pick(at.callable), at, 2)];
    const declaration = () => {
      // It may hide an outer variable of its type.
      const { name, type } = pick(at.variables);
      const variable = { type, name: this.roll(2) || at.own.has(name) ? `v${this.names++}` : name, value: value(type) };
      at.variables.push(variable);
      at.own.add(variable.name);
      return ["declare", variable];
    };
    const calm = { ...at, callable: at.callable.filter(({ isCalm }) => isCalm), isCalm: true };
    const item = { name: `v${this.names++}`, type: "Number" };
    const choices = [
      () => ["print", value()],
      () => ["do", assignment()],
      () => ["do", assignment()],
      declaration,
      () => ["list", this.place(LIST, at), pick(["Add", "Add", "Remove"]), value("Number")],
      () => guarded(["return", at.result && value(at.result)]),
      ...(at.callable.length > 0 ? [call, call] : []),
      ...(at.isInLoop ? [() => guarded([pick(["break", "continue"])])] : []),
      ...(at.isCalm
        ? []
        : [() => ["wait", this.roll(3)], () => ["print", ["until", this.value("Bool", calm, 2), this.roll(3)]]]),
      ...(at.isCalm || at.result ? [] : [() => guarded(["change", pick(STATES)])]),
      ...(depth === 0
        ? []
        : [
            () => [
              "if",
              [[value(), inner()], ...this.some(1, () => [value(), inner()])],
              this.roll(2) ? inner() : undefined,
            ],
            () => ["while", item.name, value(), inner({ isInLoop: true })],
            () => [
              "for",
              item.name,
              ["list", this.some(2, () => value("Number"))],
              inner({ isInLoop: true, variables: [...at.variables, item] }),
            ],
          ]),
    ];
    return pick(choices)();
  }

  place(type, at) {
    const named = (from) => this.pick(from.filter((each) => each.type === type)).name;
    return this.roll(5) === 4 ? ["other", named(this.top)] : ["name", named(at.variables)];
  }

  assignment(type, at, depth) {
    const isPart = type === "Number" && this.roll(4) === 3;
    const place = isPart ? ["part", this.place("Vec2", at), this.pick(["x", "y"])] : this.place(type, at);
    const operator = this.pick({ Number: ["", "+", "-", "*"], Vec2: ["", "+", "-"] }[type] ?? [""]);
    return ["assign", place, operator, this.value(type, at, depth - 1)];
  }

  call({ name, result, parameters, overriders }, at, depth) {
    const positional = overriders.length > 0 ? 0 : this.roll(parameters.length + 1);
    const given = parameters.flatMap(({ name, type }, i) => {
      const value = this.roll(2) ? this.value(type, at, depth - 1) : this.place(type, at);
      return i < positional ? [["", value]] : this.roll(4) === 3 ? [] : [[name, value]];
    });
    const named = given.slice(positional);
    return [
      "call",
      this.pick(["", "", "parentEntity", "other"]),
      name,
      [...given.slice(0, positional), ...(this.roll(2) ? named.reverse() : named)],
      result,
    ];
  }

  value(type, at, depth) {
    const { pick, roll } = this;
    const of = (inner = pick(TYPES)) => this.value(inner, at, depth - 1);
    const literal = {
      Number: () => ["number", pick([1, 2, 0, 3, 0.5, 7])],
      Bool: () => [pick(["true", "false"])],
      String: () => ["text", pick(["a", "", "b c"])],
      Vec2: () => ["vector", ["number", roll(3)], ["number", roll(3)]],
      [LIST]: () => [
        "list",
        [
          ["number", roll(3)],
          ["number", 5],
        ],
      ],
    }[type];
    if (at.isInitial) return literal();
    const leaves = [literal, () => this.place(type, at), () => this.place(type, at)];
    if (depth <= 0) return pick(leaves)();
    const binary =
      (operators, left, right = left) =>
      () => ["binary", pick(operators.split(" ")), of(left), of(right)];
    const own = {
      Number: [
        binary("+ - * + -", "Number"),
        () => ["binary", pick(["/", "%"]), of("Number"), roll(12) === 11 ? of("Number") : ["number", 3]],
        () => ["unary", "-", of("Number")],
        () => ["part", of("Vec2"), pick(["x", "y"])],
        () => (roll(6) === 5 ? ["item", this.place(LIST, at), of("Number")] : ["count", this.place(LIST, at)]),
      ],
      Bool: [
        binary("< <= > >= == !=", "Number"),
        binary("&& ||"),
        binary("== !=", pick(TYPES)),
        () => ["unary", "!", of()],
        () => ["contains", this.place(LIST, at), of("Number")],
      ],
      String: [
        () => ["binary", "+", ["text", "s"], of(pick(["Number", "Bool", "Vec2", LIST]))],
        () => ["binary", "+", of(), ["text", "."]],
      ],
      Vec2: [
        binary("+ - *", "Vec2"),
        binary("*", "Number", "Vec2"),
        binary("*", "Vec2", "Number"),
        () => ["vector", of("Number"), of("Number")],
      ],
      [LIST]: [() => ["list", [of("Number"), of("Number")]]],
    }[type];
    const calls = at.callable
      .filter(({ result }) => result === type)
      .map((heading) => () => this.call(heading, at, depth));
    return pick([...leaves, ...own, ...calls, ...calls, () => this.assignment(type, at, depth)])();
  }
}

const LEVELS = ["=", "||", "&&", "== !=", "< <= > >=", "+ -", "* / %", "unary", "member"].map((level) =>
  level.split(" "),
);
const levelOf = (operator) => LEVELS.findIndex((level) => level.includes(operator));

/** With no more brackets than it needs. */
function expression([kind, a, b, c], least = 0) {
  const at = (level, text) => (level < least ? `(${text})` : text);
  const owner = () => expression(a, levelOf("member"));
  switch (kind) {
    case "number":
    case "name":
      return String(a);
    case "text":
      return `"${a}"`;
    case "other":
      return `other.${a}`;
    case "vector":
      return `Vec2(${expression(a)}, ${expression(b)})`;
    case "list":
      return `[${a.map((item) => expression(item)).join(", ")}]`;
    case "part":
      return `${owner()}.${b}`;
    case "count":
      return `${owner()}.count`;
    case "item":
      return `${owner()}[${expression(b)}]`;
    case "contains":
      return `${owner()}.Contains(${expression(b)})`;
    case "until":
      return `WaitUntil(${expression(a)}, ${b})`;
    case "unary":
      return at(levelOf("unary"), a + expression(b, levelOf("unary")));
    case "binary":
      return at(levelOf(a), `${expression(b, levelOf(a))} ${a} ${expression(c, levelOf(a) + 1)}`);
    case "assign":
      return at(0, `${expression(a)} ${b}= ${expression(c)}`);
    case "call":
      return `${a && `${a}.`}${b}(${c.map(([name, value]) => `${name && `${name}: `}${expression(value)}`).join(", ")})`;
    default:
      return kind;
  }
}

const declaration = ({ type, name, value }) => `${type} ${name}${value ? ` = ${expression(value)}` : ""}`;
const block = (statements, first = "") => `{${first}\n${statements.map(statement).join("\n").replace(/^/gm, "  ")}\n}`;

function statement([kind, a, b, c]) {
  switch (kind) {
    case "print":
      return `Print(${expression(a)})`;
    case "do":
      return expression(a);
    case "declare":
      return declaration(a);
    case "list":
      return `${expression(a)}.${b}(${expression(c)})`;
    case "return":
      return `return ${a ? expression(a) : ""}`;
    case "wait":
      return `Wait(${a})`;
    case "change":
      return `ChangeState(${a})`;
    case "if":
      return [...a.map(([test, body]) => `if (${expression(test)}) ${block(body)}`), ...(b ? [block(b)] : [])].join(
        " else ",
      );
    case "while":
      return `Number ${a}\nwhile (${a} < 2 && (${expression(b)})) ${block(c, ` ${a} += 1`)}`;
    case "for":
      return `for (Number ${a} in ${expression(b)}) ${block(c)}`;
    default:
      return kind;
  }
}

export function textOf({ variables, functions, states }) {
  const level = (own) => [
    ...own.variables.map(declaration),
    ...own.functions.map(({ name, parameters, result, body }) => {
      return `${name.startsWith("On") ? "" : "Function "}${name}(${parameters.map(declaration).join(", ")})${result ? `: ${result}` : ""} ${block(body)}`;
    }),
  ];
  return [
    "Entity other",
    ...level({ variables, functions }),
    ...states.map((state) => `State ${state.name} {\n${level(state).join("\n")}\n}`),
  ].join("\n");
}
