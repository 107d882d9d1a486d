// Caches what is worked out from an object, for as long as that object lives.

/** Returns a function that calls `make` once for each key. The result must depend on nothing that changes. */
export function oncePer<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key) as Value;
  };
}
