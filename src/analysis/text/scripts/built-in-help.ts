// One line of help for each built-in of scripts. It is kept apart from the checker's table, which every build loads.

type BuiltInHelp = readonly [result: string, help: string, parameters?: string];

/** The result is "" if there is none. The parameters are given only where the checker's table has none. */
export const BUILT_IN_HELP: ReadonlyMap<string, BuiltInHelp> = new Map(
  Object.entries<BuiltInHelp>({
    parentEntity: ["Entity", "The entity itself."],
    deltaTime: ["Number", "The seconds that this update stands for."],
    Pi: ["Number", "Half a turn, in radians."],
    Print: ["", "Writes a line."],
    Text: [
      "String",
      'An ICU message in the current language, filled with named values, as in Text("Hello, {name}!", name: hero).',
      "String message",
    ],
    Spawn: ["Entity", "Makes an entity that runs the script. Its first update is the next one."],
    Destroy: ["", "Ends the entity and all its handlers at once, with no OnExit."],
    Find: ["Entity", "The entity with that id, or null."],
    Broadcast: ["", "Calls a function on every entity and active quest, as in Broadcast(OnAlarm(level: 2)).", "call"],
    Finish: ["", "Ends this quest."],
    Finished: ["Bool", "Whether that quest has ended.", "Quest quest"],
    Wait: ["", "Suspends this handler for that long."],
    WaitUntil: ["Bool", "Waits until the condition holds. It gives false if the optional timeout comes first."],
    Vec2: ["Vec2", "A vector of two numbers."],
    Vec3: ["Vec3", "A vector of three numbers."],
    Abs: ["Number", "The value without its sign."],
    Sign: ["Number", "-1, 0 or 1, as the value is negative, zero or positive."],
    Floor: ["Number", "The value, rounded down."],
    Ceil: ["Number", "The value, rounded up."],
    Round: ["Number", "The nearest whole number. A half goes away from zero."],
    Sqrt: ["Number", "The square root. That of a negative number is an error."],
    Exp: ["Number", "e to the power of the value."],
    Log: ["Number", "The natural logarithm."],
    Sin: ["Number", "The sine of an angle in radians."],
    Cos: ["Number", "The cosine of an angle in radians."],
    Tan: ["Number", "The tangent of an angle in radians."],
    Asin: ["Number", "The angle that has this sine, in radians."],
    Acos: ["Number", "The angle that has this cosine, in radians."],
    Atan: ["Number", "The angle that has this tangent, in radians."],
    Atan2: ["Number", "The angle from the x axis to the point (x, y), in radians."],
    Min: ["Number", "The lesser of the two."],
    Max: ["Number", "The greater of the two."],
    Pow: ["Number", "The base to the power of the exponent."],
    Clamp: ["Number", "The value, kept between min and max."],
    Lerp: ["T", "a at 0, b at 1, and in a line between. T is Number, Vec2 or Vec3."],
    Near: ["Bool", "Whether they are no further apart than the tolerance. T is Number, Vec2 or Vec3."],
    Length: ["Number", "The vector's length. V is Vec2 or Vec3."],
    Distance: ["Number", "How far apart they are. V is Vec2 or Vec3."],
    Normalize: ["V", "The vector's direction, with a length of 1. Zero stays zero. V is Vec2 or Vec3."],
    Dot: ["Number", "The dot product. V is Vec2 or Vec3."],
    Cross: ["Vec3", "The cross product."],
    Random: ["Number", "A number from min to just below max. Random() is from 0 to 1."],
    RandomInt: ["Number", "A whole number from min to max, both included."],
  }),
);

export const LIST_FUNCTION_HELP: Readonly<Record<string, BuiltInHelp>> = {
  Add: ["", "Puts the item at the end."],
  Remove: ["", "Takes out the first item that equals this one."],
  RemoveAt: ["", "Takes out the item at the index. The first is at 0."],
  Contains: ["Bool", "Whether some item equals this one."],
  Clear: ["", "Takes out all the items."],
};
