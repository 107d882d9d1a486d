// A random story as plain data, its text in a random layout, and what each command is meant to make of it.

export const HOST = `/// Say {text}.
Native Function Say(String text, Number volume = 1)
Native Function Place(Vec2 at, Entity who, List<Number> marks)
Native Function Lucky(Number odds): Bool
Native Function Secret(Number n): Number
Event OnBell()`;

export class Story {
  quests = [];
  /** The code that the editor must not touch, and the comments that it must keep. */
  kept = [];
  count = 0;

  constructor(random) {
    this.random = random;
    for (let i = 0; i < 4; i += 1) this.quests.push(this.quest());
  }

  below = (limit) => Math.floor(this.random() * limit);
  pick = (choices) => choices[this.below(choices.length)];
  some = (most, make) => Array.from({ length: this.below(most + 1) }, make);
  name = (prefix) => `${prefix}${++this.count}`;
  keep = (text) => this.kept.push(text) && text;
  secret = () => `Secret( ${++this.count} )`;

  knownCall(states) {
    return this.pick([
      { name: "Say", args: { text: this.pick(['a "b"', "é\n", "// no comment", "}"]) } },
      { name: "Say", args: { text: "x", volume: this.pick([-1, 0.5, 1e21]) } },
      { name: "Place", args: { at: [1, -2], who: this.pick(["ann", "bob"]), marks: this.some(2, () => 3) } },
      { name: "Wait", args: { seconds: this.below(5) } },
      { name: "Lucky", args: { odds: 1 }, wrapper: "WaitUntil", isNegated: true },
      { name: "OnBell", args: {}, wrapper: "Broadcast" },
      { name: "ChangeState", args: { state: this.pick(states) } },
      { name: "Finish", args: {} },
    ]);
  }

  actions(states, depth = 0) {
    return this.some(3, () => {
      const kind = this.below(depth < 2 ? 5 : 4);
      const isOff = this.below(6) === 0;
      if (kind < 3)
        return {
          isOff,
          knownCall: this.pick([
            { name: "Wait", args: { seconds: 2 } },
            { name: "ChangeState", args: { state: this.pick(states) } },
          ]),
        };
      if (kind === 3)
        return {
          isOff,
          source: this.keep(this.pick([`Print(${this.secret()}  +1)`, `Number ${this.name("n")} =  2`])),
        };
      const headings = this.pick([["while"], ["if"], ["if", "else if"]]).map((word) =>
        this.keep(`${word} (${this.secret()} > 1)`),
      );
      return { isOff, branches: headings.map((heading) => ({ heading, actions: this.actions(states, depth + 1) })) };
    });
  }

  quest() {
    const names = ["", ...this.some(2, () => "")].map(() => this.name("S"));
    const code = () => this.keep(this.pick([`${this.secret()} > 2`, `${this.secret()} > 1 || Lucky(2)`]));
    const links = this.quests.filter(() => this.below(2)).map(({ name }) => ({ knownCall: linkTo(name) }));
    return {
      name: this.name("Q"),
      sector: this.pick(["a", "b"]),
      isOff: this.below(6) === 0,
      description: "",
      conditions: [...this.some(1, () => ({ source: code() })), ...links],
      states: names.map((name) => ({ name, description: "", functions: { OnEnter: this.actions(names) } })),
    };
  }

  files() {
    const lineEnd = this.pick(["\n", "\r\n"]);
    const gap = () =>
      this.pick([
        " ",
        " ",
        "\n",
        "\n    ",
        "\n\n\t",
        () => ` // ${this.keep(this.name("note"))}.\n`,
        () => `\n  /* ${this.keep(this.name("note"))}. */\n`,
      ]);
    const joined = (parts) =>
      parts.map((part) => ((own) => (typeof own === "string" ? own : own()) + part)(gap())).join("");
    const braces = (parts) => `{${joined([...parts, "}"])}`;
    const call = ({ name, args }) => `${name}(${Object.values(args)})`;
    const block = (actions) =>
      braces(
        actions.map(({ isOff, knownCall, source, branches }) => {
          const text = branches?.map(({ heading, actions: inner }) => `${heading} ${block(inner)}`).join(" ");
          return `${isOff ? "Off " : ""}${text ?? (knownCall ? call(knownCall) : source) + this.pick(["", "", ";"])}`;
        }),
      );
    const questText = ({ name, isOff, conditions, states }) => {
      const parts = conditions.map(({ knownCall, source }) =>
        knownCall ? call(knownCall) : conditions.length > 1 && source.includes("||") ? `(${source})` : source,
      );
      const when = parts.length > 0 ? [`When${joined(parts.flatMap((part, i) => (i > 0 ? ["&&", part] : part)))}`] : [];
      const inner = states.map(
        (state) => `State ${state.name} ${braces([`OnEnter() ${block(state.functions.OnEnter)}`])}`,
      );
      return `${isOff ? "Off " : ""}Quest ${name} ${braces([...when, ...inner])}`;
    };
    const textOf = (sector) =>
      joined(this.quests.filter((quest) => quest.sector === sector).map(questText)).replaceAll("\n", lineEnd);
    return { host: HOST, "a/all": textOf("a"), "b/all": textOf("b") };
  }

  /** A command, whether it must be taken, and the function that makes the same change here. */
  command() {
    const quest = this.pick(this.quests);
    const other = this.pick(this.quests);
    const subject = { quest: quest.name };
    const of = (edit, isTaken, change) => ({ command: { subject, ...edit }, isTaken, change });
    const state = this.pick(quest.states);
    const name = this.name("N");
    const sector = this.pick(["a", "b", "c/d"]);
    const text = this.pick(["", "One.", "One.\nTwo."]);
    const index = this.below(quest.conditions.length);
    const lucky = { name: "Lucky", args: { odds: 3 } };
    const ways = () => everyAction(quest.states).filter(({ knownCall }) => knownCall?.args.state === state.name);
    const choices = [
      () => of({ op: "link", after: other.name }, !this.needs(other, quest), () => link(quest, other.name)),
      () =>
        of({ op: "unlink", after: other.name }, linksOf(quest).includes(other.name), () => unlink(quest, other.name)),
      () => of({ op: "addCondition", knownCall: lucky }, true, () => quest.conditions.push({ knownCall: lucky })),
      () =>
        of({ op: "removeCondition", index }, !!quest.conditions[index]?.knownCall, () =>
          quest.conditions.splice(index, 1),
        ),
      () => of({ op: "switchQuest", isOff: !quest.isOff }, true, () => Object.assign(quest, { isOff: !quest.isOff })),
      () => of({ op: "describe", state: "", text }, true, () => Object.assign(quest, { description: text })),
      () =>
        of({ op: "addState", state: name }, true, () => quest.states.push({ name, description: "", functions: {} })),
      () => ({
        command: { op: "moveQuest", ...subject, sector },
        isTaken: true,
        change: () => Object.assign(quest, { sector }),
      }),
      () => ({
        command: { op: "renameQuest", ...subject, name },
        isTaken: true,
        change: () => {
          for (const { knownCall } of this.quests.flatMap(({ conditions }) => conditions))
            if (knownCall?.args.quest === quest.name) knownCall.args.quest = name;
          quest.name = name;
        },
      }),
      () => ({
        command: { op: "addQuest", name, sector, after: [other.name], before: [quest.name] },
        isTaken: !this.needs(other, quest),
        change: () => {
          const states = [
            {
              name: "Start",
              description: "",
              functions: { OnEnter: [{ isOff: false, knownCall: { name: "Finish", args: {} } }] },
            },
          ];
          this.quests.push({
            name,
            sector,
            isOff: false,
            description: "",
            conditions: [{ knownCall: linkTo(other.name) }],
            states,
          });
          link(quest, name);
          unlink(quest, other.name);
        },
      }),
      () =>
        this.quests.length > 2 && {
          command: { op: "removeQuest", ...subject },
          isTaken: [...quest.conditions, ...everyAction(quest.states)].every(({ knownCall }) => knownCall),
          change: () => {
            this.quests.splice(this.quests.indexOf(quest), 1);
            for (const later of this.quests.filter((each) => linksOf(each).includes(quest.name))) {
              for (const earlier of linksOf(quest)) link(later, earlier);
              unlink(later, quest.name);
            }
          },
        },
      () =>
        state &&
        of({ op: "describe", state: state.name, text }, true, () => Object.assign(state, { description: text })),
      () =>
        state &&
        of({ op: "renameState", state: state.name, name }, true, () => {
          for (const { knownCall } of ways()) knownCall.args.state = name;
          state.name = name;
        }),
      () => {
        const own = state ? everyAction([state]) : [];
        const isFree = state && own.every(({ knownCall }) => knownCall) && ways().every((way) => own.includes(way));
        return (
          state &&
          of({ op: "removeState", state: state.name }, isFree, () =>
            quest.states.splice(quest.states.indexOf(state), 1),
          )
        );
      },
      () =>
        state &&
        of({ op: "setFirstState", state: state.name }, true, () =>
          quest.states.unshift(...quest.states.splice(quest.states.indexOf(state), 1)),
        ),
      () =>
        state?.functions.OnEnter?.length > 0 &&
        of(
          { op: "removeFunction", state: state.name, function: "OnEnter" },
          state.functions.OnEnter.every(({ knownCall }) => knownCall),
          () => delete state.functions.OnEnter,
        ),
      ...Array(12).fill(() => state && this.actionCommand(quest, state, of)),
    ];
    return this.pick(choices)() || this.command();
  }

  actionCommand(quest, state, of) {
    const own = this.pick(["OnEnter", "OnEnter", "OnEnter", "OnBell"]);
    const path = [];
    let list = state.functions[own] ?? [];
    for (
      let at = list.findIndex(({ branches }) => branches);
      at >= 0 && this.below(2);
      at = list.findIndex(({ branches }) => branches)
    ) {
      path.push(at, this.below(list[at].branches.length));
      list = list[at].branches[path.at(-1)].actions;
    }
    const knownCall = this.knownCall(quest.states.map(({ name }) => name));
    const op = list.length === 0 ? "add" : this.pick(["add", "set", "move", "switch", "remove"]);
    const [index, to] = [this.below(list.length + Number(op === "add")), this.below(list.length)];
    const action = list[index];
    const edit = {
      op: `${op}Action`,
      state: state.name,
      function: own,
      path: [...path, index],
      knownCall,
      to,
      isOff: !action?.isOff,
    };
    const changes = {
      add: () =>
        Object.assign(state.functions, { [own]: state.functions[own] ?? list }) &&
        list.splice(index, 0, { isOff: false, knownCall }),
      set: () => Object.assign(action, { knownCall }),
      move: () => list.splice(to, 0, ...list.splice(index, 1)),
      switch: () => Object.assign(action, { isOff: !action.isOff }),
      remove: () => list.splice(index, 1),
    };
    return of(edit, op === "add" || !!action.knownCall || (op === "switch" && !!action.branches), changes[op]);
  }

  needs(quest, other) {
    return (
      quest === other ||
      linksOf(quest).some((name) =>
        this.needs(
          this.quests.find((each) => each.name === name),
          other,
        ),
      )
    );
  }
}

const linkTo = (quest) => ({ name: "Finished", args: { quest } });
const linksOf = ({ conditions }) => conditions.flatMap(({ knownCall }) => knownCall?.args.quest ?? []);
const link = (quest, after) => linksOf(quest).includes(after) || quest.conditions.push({ knownCall: linkTo(after) });
const unlink = (quest, after) =>
  Object.assign(quest, { conditions: quest.conditions.filter(({ knownCall }) => knownCall?.args.quest !== after) });
const withInner = (actions) =>
  actions.flatMap((action) => [action, ...(action.branches ?? []).flatMap((branch) => withInner(branch.actions))]);
const everyAction = (states) => states.flatMap(({ functions }) => Object.values(functions).flatMap(withInner));
