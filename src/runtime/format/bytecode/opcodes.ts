// The instruction set of scripts. Each opcode is declared once, in the table below, with its number, its operands and
// its meaning. An instruction is stored as its opcode and then its operands in the order given, each an int32.
// Builds hold these numbers, so a row is never changed or removed, and a new one goes at the end.
//
// These rules hold for every instruction:
//
// - A number register holds an IEEE 754 double. "Whether" gives 1 for true and 0 for false.
// - An instruction reads its operands before it writes `to`, so `to` may be one of them.
// - To "fault" is to stop the running entity with an error. When an instruction has stopped, destroyed or finished
//   the running entity, the handler ends there.
// - Spending more steps than are left of the limit `steps` faults. An instruction is free unless its row gives a cost.
//   A cost "in items" is one step for every 16, rounded down. A list's "size" includes the items of inner lists.
// - Suspending a handler faults in `OnExit`, in an initialiser and in a quest's `When`, and past the limit `handlers`.

import type { OperandKind } from "./operands.js";

/** Makes a row of the table. The operands have names only so that the row's comment can refer to them. */
function opcode<const N extends number>(number: N, operands: Readonly<Record<string, OperandKind>>) {
  return { number, kinds: Object.values(operands) };
}

const OPCODES = {
  // Arithmetic on numbers.

  /** Sets `to` to the constant `value`. */
  Constant: opcode(0, { to: "number", value: "constant" }),
  /** Sets `to` to the number in `from`. */
  Move: opcode(1, { to: "number", from: "number" }),
  /** Sets `to` to `x + y`. */
  Add: opcode(2, { to: "number", x: "number", y: "number" }),
  /** Sets `to` to `x - y`. */
  Subtract: opcode(3, { to: "number", x: "number", y: "number" }),
  /** Sets `to` to `x * y`. */
  Multiply: opcode(4, { to: "number", x: "number", y: "number" }),
  /** Sets `to` to `x / y`, and faults if `y` is zero. */
  Divide: opcode(5, { to: "number", x: "number", y: "number" }),
  /** Sets `to` to the remainder of `x / y`, which has the sign of `x`, and faults if `y` is zero. */
  Remainder: opcode(6, { to: "number", x: "number", y: "number" }),
  /** Sets `to` to `x` plus the constant `y`. */
  AddConstant: opcode(7, { to: "number", x: "number", y: "constant" }),
  /** Sets `to` to `x` times the constant `y`. */
  MultiplyByConstant: opcode(8, { to: "number", x: "number", y: "constant" }),
  /** Sets `to` to the `Remainder` of `x` and the constant `y`, and faults if `y` is zero. */
  RemainderByConstant: opcode(9, { to: "number", x: "number", y: "constant" }),
  /** Sets `to` to `-x`, so that 0 becomes -0. */
  Negate: opcode(10, { to: "number", x: "number" }),
  /** Sets `to` to whether `x` is zero. */
  Not: opcode(11, { to: "number", x: "number" }),
  /** Sets `to` to whether `x < y`. */
  Less: opcode(12, { to: "number", x: "number", y: "number" }),
  /** Sets `to` to whether `x <= y`. */
  LessOrEqual: opcode(13, { to: "number", x: "number", y: "number" }),
  /** Sets `to` to whether `x` equals `y`; 0 equals -0, and NaN equals nothing. */
  Equal: opcode(14, { to: "number", x: "number", y: "number" }),
  /**
   * Sets `to` to the function `which` of `x` and `y`, with exactly the bits that vm/maths.ts computes, and faults if
   * the result is NaN.
   */
  Maths: opcode(15, { to: "number", x: "number", y: "number", which: "maths" }),

  // Vectors, each of which fills `width` number registers.

  /** Sets the vector `to` to the vector in `from`. */
  MoveVector: opcode(16, { to: "numbers", from: "numbers", width: "width2to3" }),
  /** Sets the vector `to` to (`x`, `y`, `z`), and ignores `z` if `width` is 2. */
  MakeVector: opcode(17, { to: "numbers", x: "number", y: "number", z: "number", width: "width2to3" }),
  /** Sets each component of `to` to that of `u` plus that of `v`. */
  AddVectors: opcode(18, { to: "numbers", u: "numbers", v: "numbers", width: "width2to3" }),
  /** Sets each component of `to` to that of `u` minus that of `v`. */
  SubtractVectors: opcode(19, { to: "numbers", u: "numbers", v: "numbers", width: "width2to3" }),
  /** Sets each component of `to` to that of `u` times that of `v`. */
  MultiplyVectors: opcode(20, { to: "numbers", u: "numbers", v: "numbers", width: "width2to3" }),
  /** Sets each component of `to` to that of `u` times `factor`. */
  Scale: opcode(21, { to: "numbers", u: "numbers", factor: "number", width: "width2to3" }),
  /** Sets each component of `to` to that of `u` divided by `divisor`, and faults if `divisor` is zero. */
  DivideVector: opcode(22, { to: "numbers", u: "numbers", divisor: "number", width: "width2to3" }),
  /** Sets `to` to the dot product of `u` and `v`, adding the products in the order x, y, z. */
  Dot: opcode(23, { to: "number", u: "numbers", v: "numbers", width: "width2to3" }),
  /** Sets `to` to the square root of the dot product of `u` with itself. */
  Length: opcode(24, { to: "number", u: "numbers", width: "width2to3" }),
  /** Sets each component of `to` to that of `u` divided by the `Length` of `u`, or to 0 if that length is 0. */
  Normalize: opcode(25, { to: "numbers", u: "numbers", width: "width2to3" }),
  /** Sets `to` to the cross product of `u` and `v`, whose x is `u.y * v.z - u.z * v.y`. */
  Cross: opcode(26, { to: "numbers", u: "numbers", v: "numbers", width: "width3" }),
  /** Sets `to` to whether each component of `u` is `Equal` to that of `v`. */
  EqualVectors: opcode(27, { to: "number", u: "numbers", v: "numbers", width: "width2to3" }),

  // Variables of the running entity ("own") and of the frame's state. None of these marks a list as shared.

  /** Copies the entity's number, boolean or vector `variable` into `to`. */
  GetOwn: opcode(28, { to: "numbers", variable: "entityNumbers", width: "width1to3" }),
  /** Copies the number, boolean or vector in `from` into the entity's `variable`. */
  SetOwn: opcode(29, { variable: "entityNumbers", from: "numbers", width: "width1to3" }),
  /** Copies the entity's reference `variable` into `to`. */
  GetOwnRef: opcode(30, { to: "ref", variable: "entityRef" }),
  /** Copies the reference in `from` into the entity's `variable`. */
  SetOwnRef: opcode(31, { variable: "entityRef", from: "ref" }),
  /** Copies the state's number, boolean or vector `variable` into `to`. */
  GetState: opcode(32, { to: "numbers", variable: "stateNumbers", width: "width1to3" }),
  /** Copies the number, boolean or vector in `from` into the state's `variable`. */
  SetState: opcode(33, { variable: "stateNumbers", from: "numbers", width: "width1to3" }),
  /** Copies the state's reference `variable` into `to`. */
  GetStateRef: opcode(34, { to: "ref", variable: "stateRef" }),
  /** Copies the reference in `from` into the state's `variable`. */
  SetStateRef: opcode(35, { variable: "stateRef", from: "ref" }),

  // Jumps. A comparison with NaN is false, so each "unless" that compares jumps on NaN.

  /** Jumps forward to `target`. */
  Jump: opcode(36, { target: "laterOffset" }),
  /** Spends one step, and jumps to `target`. */
  Loop: opcode(37, { target: "anyOffset" }),
  /** Jumps to `target` if `condition` is not zero. */
  JumpIf: opcode(38, { condition: "number", target: "laterOffset" }),
  /** Jumps to `target` if `condition` is zero. */
  JumpUnless: opcode(39, { condition: "number", target: "laterOffset" }),
  /** Jumps to `target` unless `x < y`. */
  JumpUnlessLess: opcode(40, { x: "number", y: "number", target: "laterOffset" }),
  /** Jumps to `target` unless `x <= y`. */
  JumpUnlessLessOrEqual: opcode(41, { x: "number", y: "number", target: "laterOffset" }),
  /** Jumps to `target` unless `x` is `Equal` to `y`. */
  JumpUnlessEqual: opcode(42, { x: "number", y: "number", target: "laterOffset" }),
  /** Jumps to `target` unless `x` is less than the constant `y`. */
  JumpUnlessBelow: opcode(43, { x: "number", y: "constant", target: "laterOffset" }),
  /** Jumps to `target` unless `x` is greater than the constant `y`. */
  JumpUnlessAbove: opcode(44, { x: "number", y: "constant", target: "laterOffset" }),

  // Calls, changes of state and waits.

  /**
   * Spends one step, and runs `callee` in a new frame that overlaps this one from `numberBase` and `refBase` on. The
   * caller has put the arguments there as `layOutCall` orders them, and finds the result there afterwards. The
   * instruction faults if the handler already has as many frames as the limit `callDepth` allows.
   */
  Call: opcode(45, { callee: "function", numberBase: "numberBase", refBase: "refBase" }),
  /**
   * Calls the running entity's function that has the name in `site`, with the cost and the depth limit of `Call`. The
   * function is looked for in the current state, then in the frame's state, then at the top level, and if there is none
   * the instruction does nothing more. An entity that has yet to enter its state first enters it, if that state has the
   * function. Arguments match parameters by position or by name. An argument of another type becomes text for a
   * `String` parameter, and is otherwise checked as by `Unbox`.
   */
  Dispatch: opcode(46, { site: "callSite" }),
  /**
   * Ends the frame, and the handler too if this is its first frame. If the caller is at a `Dispatch`, the result is
   * checked as by `Unbox` and copied to the site's result, and each parameter is copied back to its argument where that
   * has `isVariable` and the same type.
   */
  Return: opcode(47, {}),
  /**
   * Calls the function that `site` names on `entity` at once, as a new handler, which costs ten steps. The function is
   * found and given its arguments as by `Dispatch`, but the frame's state is not searched, and nothing happens if there
   * is no function or `entity` is stopped. Parameters are copied back as by `Return` unless the new handler is
   * suspended, and the result only if the handler ran to its end. The instruction faults unless `entity` is an entity
   * that exists.
   */
  Send: opcode(48, { site: "callSite", entity: "ref" }),
  /**
   * Spends one step for each entity and started quest in the world, and then does a `Send` of `site` to each in the
   * order of spawning. Those that are spawned or destroyed meanwhile are left out.
   */
  Broadcast: opcode(49, { site: "callSite" }),
  /**
   * Spends ten steps, and calls the game's function that `site` names, for `entity`, with the arguments by name. The
   * function's result goes to the site's result, and each argument that has `isVariable` is read back. The instruction
   * faults unless `entity` exists, and if the function throws or gives a value of the wrong type.
   */
  Native: opcode(50, { site: "callSite", entity: "ref" }),
  /**
   * Calls `site` as `Native` does for the running entity, but gives the function a task, and suspends the handler until
   * the game finishes that task with the result. If the task is finished before the function returns, the handler goes
   * on at once.
   */
  AwaitNative: opcode(51, { site: "callSite" }),
  /**
   * Moves the running entity to `state`, and does nothing if it is there already. The old state's `OnExit` runs, its
   * suspended handlers end, and then the new state's initialisers and `OnEnter` run. The frame goes on, with the old
   * state's variables. The instruction faults inside `OnExit`, and past the limit `stateChanges`.
   */
  ChangeState: opcode(52, { state: "state" }),
  /**
   * Suspends the handler until the first later update in which the present time plus `seconds` is due, as `IsDue` tests
   * it, and faults if `seconds` is NaN.
   */
  Wait: opcode(53, { seconds: "number" }),
  /** Suspends the handler until the entity's turn in the next update. */
  Poll: opcode(54, {}),

  // References: texts, entities, and boxed values whose types are known only at run time.

  /** Sets `to` to the text constant `value`. */
  Text: opcode(55, { to: "ref", value: "text" }),
  /** Sets `to` to null. */
  Null: opcode(56, { to: "ref" }),
  /** Sets `to` to the marker for a call that gave no result, which `Unbox` turns into the unset value of any type. */
  NoResult: opcode(57, { to: "ref" }),
  /** Sets `to` to the reference in `from`, and does not mark a list as shared. */
  MoveRef: opcode(58, { to: "ref", from: "ref" }),
  /** Sets `to` to the running entity. */
  Self: opcode(59, { to: "ref" }),
  /** Sets `to` to the value of `type` in `from`, boxed so that it carries its type with it. */
  Box: opcode(60, { to: "ref", from: "value", type: "type" }),
  /**
   * Sets `to` to the boxed value in `from`, and faults unless that value has `type` or is the marker of `NoResult`.
   * Null has the type `Entity` and every content type. Checking a list costs its size in items.
   */
  Unbox: opcode(61, { to: "value", from: "ref", type: "type" }),
  /**
   * Sets `to` to the text of the boxed value in `from`, as `textOf` in vm/values.ts writes it. A list costs as many
   * whole steps as its size. The instruction faults if the text is longer than the limit `textLength`.
   */
  ToText: opcode(62, { to: "ref", from: "ref" }),
  /** Sets `to` to the text `left` followed by `right`, and faults if that is longer than the limit `textLength`. */
  Join: opcode(63, { to: "ref", left: "ref", right: "ref" }),
  /**
   * Sets `to` to whether the boxed values `left` and `right` are equal. Vectors and lists compare item by item, content
   * by type, key and path, an entity that does not exist equals null, and the marker of `NoResult` equals any value
   * whose `Truth` is false. Two texts cost the shorter one's length in items, and a list `left` costs one more than its
   * size in items unless `right` is the very same list.
   */
  Same: opcode(64, { to: "number", left: "ref", right: "ref" }),
  /**
   * Sets `to` to whether the boxed value in `from` counts as true. The false values are false, zero, a vector of zeros,
   * the empty text, the empty list, null, an entity that does not exist, and the marker of `NoResult`.
   */
  Truth: opcode(65, { to: "number", from: "ref" }),
  /**
   * Sets `to` to the boxed result of `operator`, one of `+ - * / % < <= > >=`, on the boxed `left` and `right`. Two
   * numbers take every operator. `+` joins texts if either side is one. Two vectors of one width take `+`, `-` and `*`;
   * a vector and a number take `*` in either order, and `/`. The marker of `NoResult` counts as the other side's unset
   * value, or as 0 where that is null. Any other pair faults, as does a zero divisor.
   */
  Operate: opcode(66, { to: "ref", left: "ref", right: "ref", operator: "text" }),

  // Lists, whose items are boxed. An instruction that changes a list first copies it if it is marked as shared, which
  // costs its count in items. An index that is not a whole number from 0 to below the count faults, and so does a list
  // whose size would pass the limit `listLength`.

  /** Sets `to` to a new empty list. */
  NewList: opcode(67, { to: "ref" }),
  /** Sets `to` to the reference in `from`, and marks it as shared if it is a list. */
  Share: opcode(68, { to: "ref", from: "ref" }),
  /** Sets `to` to the count of items in `list`, without those of inner lists. */
  Count: opcode(69, { to: "number", list: "ref" }),
  /** Sets `to` to the item of `list` at `index`, and marks that item as shared if it is a list. */
  Item: opcode(70, { to: "ref", list: "ref", index: "number" }),
  /** Sets `to` to `list` with `item` in place of the item at `index`. */
  WithItem: opcode(71, { to: "ref", list: "ref", index: "number", item: "ref" }),
  /** Sets `to` to `list` with `item` added at the end. */
  Append: opcode(72, { to: "ref", list: "ref", item: "ref" }),
  /**
   * Searches `list` for `item` as `Contains` does, and sets `to` to `list` without the first match, as `RemoveAt` does,
   * or to `list` itself if nothing matches.
   */
  Remove: opcode(73, { to: "ref", list: "ref", item: "ref" }),
  /** Sets `to` to `list` without the item at `index`, and costs the count minus `index` in items. */
  RemoveAt: opcode(74, { to: "ref", list: "ref", index: "number" }),
  /**
   * Sets `to` to whether some item of `list` is equal to `item`, as `Same` compares them. The search costs the index of
   * the first match in items, or the list's size if nothing matches.
   */
  Contains: opcode(75, { to: "number", list: "ref", item: "ref" }),

  // Content, and members that are found by name.

  /** Sets `to` to the asset of the content type `type` whose key is the text in `key`, and faults if there is none. */
  Asset: opcode(76, { to: "ref", key: "ref", type: "type" }),
  /**
   * Sets `to` to the boxed field of the content object `owner` that the text in `name` names, as a value of `type`. The
   * result is the unset value of `type` if `owner` is null or lacks the field. `targets` lists, joined by colons, the
   * asset types whose keys the field holds, and such a key gives its asset.
   */
  Field: opcode(77, { to: "ref", owner: "ref", name: "ref", type: "type", targets: "text" }),
  /** Sets `to` to the reference in `from`, and faults if that is null, with a message that names `member`. */
  Insist: opcode(78, { to: "ref", from: "ref", member: "text" }),
  /**
   * Sets `to` to the boxed member `key` of the boxed `owner`. For a list, that is the `Item` at a number, or `count`.
   * For content it is a field, and for a vector `x`, `y` or `z`. For an entity that exists, it is the native property
   * of that name if any script declares one, and otherwise the top-level variable. Anything else faults. A list that is
   * read this way is marked as shared.
   */
  Member: opcode(79, { to: "ref", owner: "ref", key: "ref" }),
  /**
   * Sets `to` to the boxed `owner` with `value` as its member `key`, which is found as by `Member`. A list or a vector
   * is copied, and an entity is changed in place. The instruction faults on content, on a list's `count`, and if
   * `value` does not have the type of the component, property or variable.
   */
  WithMember: opcode(80, { to: "ref", owner: "ref", key: "ref", value: "ref" }),
  /**
   * Sets `to` to the top-level variable `name` of `entity`. The instruction faults unless `entity` exists and has the
   * variable. A variable that is not declared with `type` is marked as shared and checked as by `Unbox`.
   */
  GetVariable: opcode(81, { to: "value", entity: "ref", name: "text", type: "type" }),
  /**
   * Sets the top-level variable `name` of `entity` to the value of `type` in `from`. The instruction faults unless
   * `entity` exists and has the variable, and the value has the variable's type.
   */
  SetVariable: opcode(82, { entity: "ref", from: "value", name: "text", type: "type" }),
  /**
   * Sets `to` to what the game gives for the native property `name` of `entity`. The instruction faults unless `entity`
   * exists, and if the game throws or gives no value of `type`.
   */
  GetProperty: opcode(83, { to: "value", entity: "ref", name: "text", type: "type" }),
  /**
   * Gives the game the value of `type` in `from` for the native property `name` of `entity`. The instruction faults
   * unless `entity` exists, and if the property is read-only or the game throws.
   */
  SetProperty: opcode(84, { entity: "ref", from: "value", name: "text", type: "type" }),

  // The world.

  /** Sets `to` to the seconds that the latest update stands for, or to 0 before the first update. */
  DeltaTime: opcode(85, { to: "number" }),
  /** Sets `to` to the world's time, which is the sum of the seconds of all updates so far. */
  Now: opcode(86, { to: "number" }),
  /** Sets `to` to whether `time` is at most the world's time plus 0.000001. */
  IsDue: opcode(87, { to: "number", time: "number" }),
  /** Sets `to` to the next number from the world's generator (vm/random.ts), which is at least 0 and below 1. */
  Random: opcode(88, { to: "number" }),
  /** Spends 100 steps, and gives the text in `text` to the game to print. */
  Print: opcode(89, { text: "ref" }),
  /**
   * Spends 100 steps, spawns an entity of the script whose key is the text in `key`, runs its initialisers, and sets
   * `to` to it. The instruction faults if there is no such script, or the world has reached the limit `entities`.
   */
  Spawn: opcode(90, { to: "ref", key: "ref" }),
  /**
   * Removes `entity` from the world, and ends its handlers with no `OnExit`. The instruction does nothing unless
   * `entity` is an entity that exists, and faults if it is a quest.
   */
  Destroy: opcode(91, { entity: "ref" }),
  /** Sets `to` to the entity whose id is the text in `id`, or to null if there is none. */
  Find: opcode(92, { to: "ref", id: "ref" }),

  // Superinstructions, each of which does the work of several others. A product is rounded before it is added.

  /** Sets `to` to `x + y * factor`, where `factor` is a constant. */
  AddMultiple: opcode(93, { to: "number", x: "number", y: "number", factor: "constant" }),
  /** Sets `to` to `x * factor + addend`, where `factor` and `addend` are constants. */
  MultiplyAndAdd: opcode(94, { to: "number", x: "number", factor: "constant", addend: "constant" }),
  /** Spends one step, and then jumps to `target` if `x < y`. */
  LoopWhileLess: opcode(95, { x: "number", y: "number", target: "anyOffset" }),
  /** Spends one step, and then jumps to `target` if `x` is less than the constant `y`. */
  LoopWhileBelow: opcode(96, { x: "number", y: "constant", target: "anyOffset" }),

  // Quests.

  /**
   * Ends the running quest: its state's `OnExit` runs, unless that is running already, and then every handler of the
   * quest ends, this one too. The quest stays in the world, marked as finished.
   */
  Finish: opcode(97, {}),
  /** Sets `to` to whether the quest called `name` has finished. */
  Finished: opcode(98, { to: "number", name: "text" }),

  // Format 2.

  /**
   * Spends 100 steps, and sets the result of `site` to the ICU message in `message`, filled with the site's arguments
   * by name, each a `Number` or a `String`. If the current language translates the message for the script whose file
   * holds this code, the translation is filled by that language's rules, and otherwise the message by the source
   * language's. The instruction faults if the message cannot be filled, or the text is longer than `textLength`.
   */
  Message: opcode(99, { site: "callSite", message: "ref" }),
};

/**
 * The number of each opcode, as a type. A `switch` compiles to a jump table only if its cases are literals, so the
 * interpreter writes `case 2 satisfies Opcode["Add"]`, and the type checker holds that 2 to the table.
 */
export type Opcode = { readonly [Name in keyof typeof OPCODES]: (typeof OPCODES)[Name]["number"] };

/** The number of any opcode. */
export type Op = Opcode[keyof Opcode];

const ROWS = Object.entries(OPCODES);

/** The number of each opcode, by its name, as in `Op.Add`. */
export const Op = Object.fromEntries(ROWS.map(([name, { number }]) => [name, number])) as {
  readonly [Name in keyof Opcode]: Op;
};

/** The name of each opcode, by its number. */
export const OPCODE_NAMES = Object.fromEntries(ROWS.map(([name, { number }]) => [number, name])) as Readonly<
  Record<Op, string>
>;

/** The kinds of each opcode's operands, by its number. */
export const OPERANDS = Object.fromEntries(ROWS.map(([, { number, kinds }]) => [number, kinds])) as Readonly<
  Record<Op, OperandKind[]>
>;

/** The count of int32s in an instruction, with the opcode itself, by the opcode's number. */
export const INSTRUCTION_SIZES = Uint8Array.from(ROWS, ([, { kinds }]) => 1 + kinds.length);

/**
 * The functions of `Op.Maths`, whose numbers builds hold too. `Min`, `Max`, `Pow` and `Atan2` take both of the
 * instruction's numbers, in the order of the built-in's arguments, and the others ignore the second.
 */
export enum Maths {
  Abs = 0,
  Sign = 1,
  Floor = 2,
  Ceil = 3,
  Round = 4,
  Min = 5,
  Max = 6,
  Sqrt = 7,
  Pow = 8,
  Exp = 9,
  Log = 10,
  Sin = 11,
  Cos = 12,
  Tan = 13,
  Asin = 14,
  Acos = 15,
  Atan = 16,
  Atan2 = 17,
}
