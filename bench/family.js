// What references and inheritance cost: the same records, but each names two others and has three levels of parents.
import { join } from "node:path";
import { coldBake, race, row } from "./measure.js";
import { keyOf, UNIT_SCHEMA, unit, writeFiles, writeOneEach } from "./records.js";

const COUNT = 10_000;
const reference = { type: "string", "x-ref": "Unit" };

export async function family(scratch) {
  const [flat, related] = ["flat", "related"].map((name) => join(scratch, name));
  writeOneEach(flat, COUNT);
  const addressOf = (index) => `${Math.floor(index / 100)}/${keyOf(index)}`;
  const child = (index) => {
    const { element: _, spawn: __, stats, tags, ...own } = unit(index);
    const links = { rival: addressOf((index * 7 + 1) % COUNT), ally: addressOf((index * 13 + 5) % COUNT) };
    return {
      $extends: `kinds/${index % 100}`,
      ...own,
      ...links,
      stats: { health: { $add: stats.health }, speed: stats.speed },
      tags: { $add: tags },
    };
  };
  writeOneEach(related, COUNT, "json", child, {
    ...UNIT_SCHEMA,
    properties: { ...UNIT_SCHEMA.properties, rival: reference, ally: reference },
  });
  const templates = (folder, count, make) =>
    Array.from({ length: count }, (_, index) => [`units/${folder}/${index}.json`, { $abstract: true, ...make(index) }]);
  writeFiles(related, [
    ...templates("roots", 1, (index) => unit(index)),
    ...templates("races", 10, (index) => ({ $extends: "roots/0", stats: { armor: { $mul: index } } })),
    ...templates("kinds", 100, (index) => ({ $extends: `races/${index % 10}`, spawn: unit(index).spawn })),
  ]);
  const times = await race({ flat: coldBake(flat), related: coldBake(related) });
  row("10,000 with references and three levels of parents", times.related, "bake on flat ones", times.flat, 1.5);
}
