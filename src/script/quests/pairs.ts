// Finds a path on which a quest calls a native that has `Until`, and never calls the native that undoes it. Two such
// calls are a pair: an opening and a closer.
//
// Looking at one function at a time would miss a handler that finishes the quest while another waits. So the search
// tries every order in which handlers can run. It goes breadth first, so that the path which it shows is a shortest
// one.
import type { Range } from "../../diagnostics/source-text.js";
import type { FunctionNode, StateNode } from "../syntax/tree.js";
import type { FlowGraph, FlowPoint } from "./flow.js";

/** A step of a path, as a note of the diagnostic tells it. */
export interface PathStep {
  readonly range: Range;
  readonly text: string;
}

export interface OpenPair {
  readonly opening: FlowPoint & { readonly kind: "native" };
  /** The steps after the opening call. The last is where the quest finishes or gets stuck with the pair still open. */
  readonly path: readonly PathStep[];
}

/** What the VM does once the handlers above this entry of the stack have ended or been suspended. */
type Transition =
  | { readonly kind: "enter"; readonly state: StateNode | undefined }
  | { readonly kind: "finished"; readonly range: Range };

interface Handler {
  readonly kind: "handler";
  /** The handler's call stack: the current point in each function, with the innermost last. */
  readonly points: readonly FlowPoint[];
  /** Whether the handler started in a state's function, and so ends when that state is left. */
  readonly belongsToState: boolean;
  /** Whether the handler's state was left while the handler ran, so that the handler ends at its next wait. */
  readonly hasLeftState: boolean;
  readonly isUpdate: boolean;
}

/** A node of the search: all that matters about a quest at one instant. */
interface QuestSnapshot {
  readonly state: StateNode | undefined;
  /** The call that opened the pair, while the pair is open. */
  readonly opening: OpenPair["opening"] | undefined;
  /** The stack of handlers. The last entry runs, and the others wait for it to end or be suspended. */
  readonly running: readonly (Handler | Transition)[];
  readonly suspended: readonly Handler[];
  /** The snapshot before this one. The `step` of each snapshot along these links makes up the path. */
  readonly from?: QuestSnapshot;
  readonly step?: PathStep | undefined;
}

/** The limits of the search, which would otherwise grow exponentially with the number of waits. */
const MAX_SUSPENDED = 3;
const MAX_NESTED = 24;
const MAX_SNAPSHOTS = 300_000;

/** Finds the pairs that the native `closer` fails to close. `isComplete` is false if the search had to give up. */
export function findOpenPairs(flow: FlowGraph, closer: string): { found: OpenPair[]; isComplete: boolean } {
  const search = new PairSearch(flow, closer);
  return { isComplete: search.run(), found: [...search.found.values()] };
}

class PairSearch {
  readonly found = new Map<FlowPoint, OpenPair>();
  private readonly snapshots = new Map<string, QuestSnapshot>();
  private readonly handlers = new Map<StateNode | undefined, FunctionNode[]>();
  private readonly deadEnds = new Map<StateNode | undefined, boolean>();

  constructor(
    private readonly flow: FlowGraph,
    private readonly closer: string,
  ) {}

  run(): boolean {
    const { flow } = this;
    const first: Transition = { kind: "enter", state: flow.unit.states[0] };
    const running = [first, handlerAt(flow.startOf(undefined), false)];
    this.snapshots.set("", { state: undefined, opening: undefined, running, suspended: [] });
    for (const snapshot of this.snapshots.values()) {
      if (this.snapshots.size > MAX_SNAPSHOTS) return false;
      const top = snapshot.running.at(-1);
      const below = snapshot.running.slice(0, -1);
      if (!top) this.idle(snapshot);
      else if (top.kind === "handler") this.advance(snapshot, top, below);
      else if (top.kind === "finished")
        this.recordIfOpen(snapshot, { range: top.range, text: "the quest finishes here" });
      else this.enter(snapshot, top.state, below);
    }
    return true;
  }

  /** Queues a snapshot that follows `from`, unless an equal one was seen or it is over the limits. */
  private add(from: QuestSnapshot, changes: Partial<QuestSnapshot>, step?: PathStep): void {
    const snapshot = { ...from, ...changes, from, step };
    const running = snapshot.running.flatMap((each): (Handler | Transition)[] => {
      if (each.kind !== "handler") return [each];
      const points = each.points.filter(({ kind }) => kind !== "end");
      return points.length > 0 ? [{ ...each, points }] : [];
    });
    const suspended = new Map(snapshot.suspended.map((each) => [keyOf(each), each]));
    if (running.length > MAX_NESTED || suspended.size > MAX_SUSPENDED) return;
    const key = `${snapshot.state?.start} ${snapshot.opening?.id} ${running.map(keyOf)} | ${[...suspended.keys()].sort()}`;
    if (!this.snapshots.has(key)) this.snapshots.set(key, { ...snapshot, running, suspended: [...suspended.values()] });
  }

  /** Queues all that can happen while nothing runs: a suspended handler resumes, or a new one starts. */
  private idle(snapshot: QuestSnapshot): void {
    const { state, suspended } = snapshot;
    const { unit } = this.flow;
    if (suspended.length === 0 && this.isDeadEnd(state)) {
      const text = state ? `the quest stays in ${state.name.text}, which has no way out` : "the quest never finishes";
      this.recordIfOpen(snapshot, { range: (state ?? unit.quest)?.name as Range, text });
    }
    for (const handler of suspended)
      this.add(snapshot, { running: [handler], suspended: suspended.filter((each) => each !== handler) });
    for (const node of this.handlersIn(state)) {
      if (node.name.text === "OnUpdate" && suspended.some(({ isUpdate }) => isUpdate)) continue;
      const text = `${node.name.text} runs${suspended.length > 0 ? " during a wait" : ""}`;
      this.add(snapshot, { running: [this.start(node, state)] }, { range: node.name, text });
    }
  }

  private enter(snapshot: QuestSnapshot, state: StateNode | undefined, below: QuestSnapshot["running"]): void {
    const left = below.map((each) =>
      each.kind === "handler" && each.belongsToState ? { ...each, hasLeftState: true } : each,
    );
    const variables = state ? [handlerAt(this.flow.startOf(state), true)] : [];
    const suspended = snapshot.suspended.filter(({ belongsToState }) => !belongsToState);
    this.add(snapshot, { state, suspended, running: [...left, ...this.hook("OnEnter", state), ...variables] });
  }

  /** Runs the handler on top of the stack for one point. */
  private advance(snapshot: QuestSnapshot, handler: Handler, below: QuestSnapshot["running"]): void {
    const point = handler.points.at(-1) as FlowPoint;
    const { state, opening } = snapshot;
    const callers = handler.points.slice(0, -1);
    const movedTo = (...points: FlowPoint[]): Handler => ({ ...handler, points: [...callers, ...points] });
    const proceed = (changes: Partial<QuestSnapshot> = {}, step?: PathStep) => {
      for (const next of point.next) this.add(snapshot, { ...changes, running: [...below, movedTo(next)] }, step);
    };
    const stepHere = (text: string) => ({ range: point.range, text });
    switch (point.kind) {
      case "end":
        this.add(snapshot, { running: [...below, movedTo()] });
        break;
      case "choice":
        proceed({}, stepHere(`this is ${point.holds}`));
        break;
      case "native":
        if (point.binding.name === this.closer) proceed({ opening: undefined });
        else proceed(point.binding.until === this.closer ? { opening: opening ?? point } : {});
        break;
      case "wait":
        if (point.maySkip) proceed();
        this.add(snapshot, {
          running: below,
          suspended: [...snapshot.suspended, ...(handler.hasLeftState ? [] : [movedTo(...point.next)])],
        });
        break;
      case "call":
      case "send": {
        const callee = this.flow.findFunction(point.name, state, point.callerState);
        const [next] = point.next as [FlowPoint];
        // Recursion is followed twice, since a third level can do nothing that the first two could not.
        const isThirdLevel = callers.filter((each) => each === next && next.kind !== "end").length > 1;
        const inner =
          callee &&
          (point.kind === "call"
            ? [movedTo(next, this.flow.startOf(callee))]
            : [movedTo(next), this.start(callee, state)]);
        if (!inner || isThirdLevel) proceed();
        else this.add(snapshot, { running: [...below, ...inner] }, stepHere(`${point.name} is called`));
        break;
      }
      case "change": {
        const change =
          point.state === state ? [] : [{ kind: "enter", state: point.state } as const, ...this.hook("OnExit", state)];
        this.add(
          snapshot,
          { running: [...below, movedTo(), ...change] },
          stepHere(`the quest goes to ${point.state.name.text}`),
        );
        break;
      }
      case "finish":
        this.add(snapshot, {
          suspended: [],
          running: [{ kind: "finished", range: point.range }, ...this.hook("OnExit", state)],
        });
        break;
      default:
        proceed();
    }
  }

  private hook(name: string, state: StateNode | undefined): Handler[] {
    const node = state && this.flow.unit.functionsOf(state).get(name);
    return node ? [this.start(node, state)] : [];
  }

  private start(node: FunctionNode, state: StateNode | undefined): Handler {
    const belongsToState = !!state?.members.includes(node);
    return { ...handlerAt(this.flow.startOf(node), belongsToState), isUpdate: node.name.text === "OnUpdate" };
  }

  /** Returns a state's handlers, without those that cannot open or close the pair, change the state or finish. */
  private handlersIn(state: StateNode | undefined): FunctionNode[] {
    const { flow, closer } = this;
    const matters = (point: FlowPoint) =>
      point.kind === "native"
        ? [point.binding.name, point.binding.until].includes(closer)
        : ["change", "finish"].includes(point.kind);
    const known =
      this.handlers.get(state) ??
      flow.handlersIn(state).filter((node) => [...flow.reachableFrom(flow.startOf(node), state)].some(matters));
    this.handlers.set(state, known);
    return known;
  }

  /** Tells whether a state has no way out once its OnEnter has ended. */
  private isDeadEnd(state: StateNode | undefined): boolean {
    const isDead = this.deadEnds.get(state) ?? this.flow.exitsOf(state).every(({ by }) => by === "OnEnter");
    this.deadEnds.set(state, isDead);
    return isDead;
  }

  /** Records the path to a snapshot if its pair is open. Each opening keeps its first path, which is a shortest one. */
  private recordIfOpen(snapshot: QuestSnapshot, last: PathStep): void {
    const { opening } = snapshot;
    if (!opening || this.found.has(opening)) return;
    const path = [last];
    for (let each: QuestSnapshot | undefined = snapshot; each?.opening; each = each.from)
      if (each.step) path.unshift(each.step);
    this.found.set(opening, { opening, path });
  }
}

function handlerAt(point: FlowPoint, belongsToState: boolean): Handler {
  return { kind: "handler", points: [point], belongsToState, hasLeftState: false, isUpdate: false };
}

function keyOf(each: Handler | Transition): string {
  if (each.kind !== "handler") return each.kind === "enter" ? `>${each.state?.start}` : "finished";
  return `${each.points.map(({ id }) => id).join(".")}:${+each.belongsToState}${+each.hasLeftState}${+each.isUpdate}`;
}
