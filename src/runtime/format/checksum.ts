// `checksumOf` hashes plain data so that the result survives a trip through JSON or FlatBuffers. The order of an
// object's members does not count, and a typed array hashes like a plain one.

export function checksumOf(data: unknown): number {
  let hash = 0x811c9dc5;
  const addText = (text: string) => {
    for (let i = 0; i < text.length; i += 1) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
    hash = Math.imul(hash ^ (hash >>> 15) ^ text.length, 0x85ebca6b);
  };
  const add = (value: unknown): void => {
    if (typeof value !== "object" || value === null) {
      addText(typeof value === "string" ? `"${value}` : String(value));
    } else if (Array.isArray(value) || ArrayBuffer.isView(value)) {
      addText("[");
      for (const item of value as unknown[]) add(item);
      addText("]");
    } else {
      addText("{");
      for (const [name, member] of Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) {
        if (member === undefined) continue;
        addText(name);
        add(member);
      }
      addText("}");
    }
  };
  add(data);
  return hash >>> 0;
}
