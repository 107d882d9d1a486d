// Runs the instructions that are not in the inner loop of interpreter.ts: those for texts, lists, content, other
// entities, the game and waits. opcodes.ts says what each one means, and why the cases are written as literals.
// biome-ignore-all lint/style/noNonNullAssertion: the verifier has checked every index.

import type { Op, Opcode } from "../format/bytecode/opcodes.js";
import { contentPathOf, widthOf } from "../format/bytecode/types.js";
import { applyOperator, memberOf, requireEntity, requireVariable, setVariable, withMember } from "./dynamic.js";
import { ScriptInstance } from "./entity.js";
import { append, indexOf, itemAt, removeAt, withItem } from "./lists.js";
import type { Machine } from "./machine.js";
import { STEP_COSTS } from "./meter.js";
import type { Frame } from "./registers.js";
import { filledMessage } from "./texts.js";
import {
  areSame,
  asType,
  type ContentObject,
  Fault,
  isTruthy,
  List,
  markShared,
  NO_RESULT,
  sizeOf,
  unsetValueOf,
} from "./values.js";

/** Runs the instruction that the frame is at, and returns whether the handler must now be suspended. */
export function executeSlowPath(machine: Machine, self: ScriptInstance, frame: Frame): boolean {
  const { routine, offset, base, refBase } = frame;
  const { code, script } = routine;
  const { scheduler, natives, population, meter } = machine;
  const { numbers, refs } = frame;
  const a = code[offset + 1]!;
  const b = code[offset + 2]!;
  switch (code[offset] as Op) {
    // Natives are called often, but the engine would inline this case in the inner loop, and be slow to compile that.
    case 50 satisfies Opcode["Native"]: {
      const site = script.sites[a]!;
      const entity = refs[refBase + b]!;
      natives.call(self, entity === self ? self : requireEntity(entity, site.name), frame, site);
      return false;
    }
    case 48 satisfies Opcode["Send"]: {
      const site = script.sites[a]!;
      machine.calls.send(requireEntity(refs[refBase + b]!, site.name), frame, site);
      return false;
    }
    case 49 satisfies Opcode["Broadcast"]:
      meter.spend(population.byId.size);
      for (const entity of [...population.byId.values()]) machine.calls.send(entity, frame, script.sites[a]!);
      return false;
    case 52 satisfies Opcode["ChangeState"]:
      machine.states.change(self, script.states[a]!);
      return false;
    case 51 satisfies Opcode["AwaitNative"]: {
      const task = natives.callWithTask(self, frame, script.sites[a]!);
      if (!task && script.sites[a]!.closer) natives.chargeForPairs(self);
      scheduler.pendingWait = { wait: "task", task };
      return !!task;
    }
    case 53 satisfies Opcode["Wait"]:
      if (Number.isNaN(numbers[base + a])) throw new Fault("the time to wait is not a number");
      scheduler.pendingWait = { wait: "time", due: scheduler.time + numbers[base + a]! };
      return true;
    case 54 satisfies Opcode["Poll"]:
      scheduler.pendingWait = { wait: "poll" };
      return true;
    case 86 satisfies Opcode["Now"]:
      numbers[base + a] = scheduler.time;
      return false;
    case 87 satisfies Opcode["IsDue"]:
      numbers[base + a] = Number(scheduler.isDue(numbers[base + b]!));
      return false;
    case 88 satisfies Opcode["Random"]:
      numbers[base + a] = machine.random.next();
      return false;
    case 89 satisfies Opcode["Print"]:
      meter.spend(STEP_COSTS.print);
      (machine.options.print ?? console.log)(refs[refBase + a] as string);
      return false;
    case 99 satisfies Opcode["Message"]: {
      // The cost does not grow with the text, or a script could run out of steps in one language only.
      meter.spend(STEP_COSTS.message);
      const site = script.sites[a]!;
      const values = Object.fromEntries(site.arguments.map((each) => [each.name, frame.get(each) as number | string]));
      const text = filledMessage(machine.library.language, script, refs[refBase + b] as string, values);
      frame.write(site.result.register, site.result.type, meter.checkedText(text));
      return false;
    }
    case 90 satisfies Opcode["Spawn"]:
      meter.spend(STEP_COSTS.spawn);
      if (population.byId.size >= meter.limits.entities)
        throw meter.limitFault(`there are ${meter.limits.entities} entities already`);
      refs[refBase + a] = population.spawn(refs[refBase + b] as string);
      return false;
    case 91 satisfies Opcode["Destroy"]: {
      const entity = refs[refBase + a];
      if (entity instanceof ScriptInstance) population.destroy(entity);
      return false;
    }
    case 97 satisfies Opcode["Finish"]:
      machine.states.finish(self);
      return false;
    case 98 satisfies Opcode["Finished"]:
      numbers[base + a] = Number(machine.quests.isFinished(script.texts[b]!));
      return false;
    case 92 satisfies Opcode["Find"]:
      refs[refBase + a] = population.byId.get(refs[refBase + b] as string) ?? null;
      return false;
    case 81 satisfies Opcode["GetVariable"]:
    case 82 satisfies Opcode["SetVariable"]:
    case 83 satisfies Opcode["GetProperty"]:
    case 84 satisfies Opcode["SetProperty"]:
      executeEntityAccess(machine, frame);
      return false;
    default:
      executeValueInstruction(machine, frame);
      return false;
  }
}

/** Runs an instruction that reads or writes an entity's variable or native property by name. */
function executeEntityAccess(machine: Machine, frame: Frame): void {
  const { natives, marshaller } = machine;
  const { offset, refs, refBase } = frame;
  const { code, script } = frame.routine;
  const op = code[offset] as Op;
  const isRead = op === (81 satisfies Opcode["GetVariable"]) || op === (83 satisfies Opcode["GetProperty"]);
  const register = code[offset + (isRead ? 1 : 2)]!;
  const name = script.texts[code[offset + 3]!]!;
  const type = script.texts[code[offset + 4]!]!;
  const entity = requireEntity(refs[refBase + code[offset + (isRead ? 2 : 1)]!]!, name);
  if (op === (83 satisfies Opcode["GetProperty"])) {
    natives.get(entity, name, frame, register, type);
  } else if (op === (84 satisfies Opcode["SetProperty"])) {
    natives.set(entity, name, marshaller.readToGame(frame, register, type));
  } else {
    const variable = requireVariable(entity, name);
    if (variable.type === type && isRead) frame.copy(register, type, entity.variables, variable.register);
    else if (variable.type === type) {
      if (widthOf(type) === 0) machine.memory.noteStore(frame.read(register, type), entity.variables.get(variable));
      entity.variables.copy(variable.register, type, frame, register);
    } else if (isRead)
      frame.write(register, type, asType(markShared(entity.variables.get(variable)), type, `${name} of ${entity.id}`));
    else setVariable(machine, entity, name, frame.read(register, type));
  }
}

/** Runs an instruction on texts, boxed values, lists or content. */
function executeValueInstruction(machine: Machine, frame: Frame): void {
  const { offset, numbers, base, refs, refBase } = frame;
  const {
    code,
    script: { texts },
  } = frame.routine;
  const { meter, library } = machine;
  const a = code[offset + 1]!;
  const b = code[offset + 2]!;
  const c = code[offset + 3]!;
  const d = code[offset + 4]!;
  // These are the first three operands as indexes into `refs`, for the instructions in which they are references.
  const to = refBase + a;
  const first = refBase + b;
  const second = refBase + c;
  switch (code[offset] as Op) {
    case 55 satisfies Opcode["Text"]:
      refs[to] = texts[b]!;
      break;
    case 56 satisfies Opcode["Null"]:
      refs[to] = null;
      break;
    case 57 satisfies Opcode["NoResult"]:
      refs[to] = NO_RESULT;
      break;
    case 60 satisfies Opcode["Box"]:
      refs[to] = frame.read(b, texts[c]!);
      break;
    case 61 satisfies Opcode["Unbox"]:
      if (refs[first] instanceof List) meter.spendOnItems(refs[first].size);
      frame.write(a, texts[c]!, asType(refs[first]!, texts[c]!));
      break;
    case 62 satisfies Opcode["ToText"]:
      if (refs[first] instanceof List) meter.spend(refs[first].size);
      refs[to] = meter.checkedText(refs[first]!);
      break;
    case 63 satisfies Opcode["Join"]:
      refs[to] = meter.checkedText((refs[first] as string) + (refs[second] as string));
      break;
    case 64 satisfies Opcode["Same"]: {
      const value = refs[first]!;
      const other = refs[second]!;
      if (typeof value === "string" && typeof other === "string")
        meter.spendOnItems(Math.min(value.length, other.length));
      else if (value !== other) meter.spendOnItems(sizeOf(value));
      numbers[base + a] = Number(areSame(value, other));
      break;
    }
    case 65 satisfies Opcode["Truth"]:
      numbers[base + a] = Number(isTruthy(refs[first]!));
      break;
    case 66 satisfies Opcode["Operate"]:
      refs[to] = applyOperator(machine, texts[d]!, refs[first]!, refs[second]!);
      break;

    case 67 satisfies Opcode["NewList"]:
      refs[to] = new List();
      break;
    case 68 satisfies Opcode["Share"]:
      refs[to] = markShared(refs[first]!);
      break;
    case 69 satisfies Opcode["Count"]:
      numbers[base + a] = (refs[first] as List).items.length;
      break;
    case 70 satisfies Opcode["Item"]:
      refs[to] = itemAt(refs[first] as List, numbers[base + c]!);
      break;
    case 71 satisfies Opcode["WithItem"]:
      refs[to] = withItem(meter, refs[first] as List, numbers[base + c]!, refs[refBase + d]!);
      break;
    case 72 satisfies Opcode["Append"]:
      refs[to] = append(meter, refs[first] as List, refs[second]!);
      break;
    case 74 satisfies Opcode["RemoveAt"]:
      refs[to] = removeAt(meter, refs[first] as List, numbers[base + c]!);
      break;
    case 73 satisfies Opcode["Remove"]: {
      const index = indexOf(meter, refs[first] as List, refs[second]!);
      refs[to] = index < 0 ? refs[first]! : removeAt(meter, refs[first] as List, index);
      break;
    }
    case 75 satisfies Opcode["Contains"]:
      numbers[base + a] = Number(indexOf(meter, refs[first] as List, refs[second]!) >= 0);
      break;

    case 76 satisfies Opcode["Asset"]:
      refs[to] = library.asset(contentPathOf(texts[c]!)[0]!, refs[first] as string);
      break;
    case 77 satisfies Opcode["Field"]: {
      const owner = refs[first] as ContentObject | null;
      refs[to] = owner
        ? library.field(owner, refs[second] as string, texts[d]!, texts[code[offset + 5]!]!)
        : unsetValueOf(texts[d]!);
      break;
    }
    case 78 satisfies Opcode["Insist"]:
      if (refs[first] === null) throw new Fault(`this is null, so it has no ${texts[c]}`);
      refs[to] = refs[first]!;
      break;
    case 79 satisfies Opcode["Member"]:
      refs[to] = memberOf(machine, refs[first]!, refs[second]!);
      break;
    case 80 satisfies Opcode["WithMember"]:
      refs[to] = withMember(machine, refs[first]!, refs[second]!, refs[refBase + d]!);
      break;
  }
}
