// This file gives the nodes and edges that `bake graph` draws: the order of the quests, the states of one quest or
// script, or the references between assets.
import { Failure } from "../diagnostics/failure.js";
import { quote } from "../diagnostics/phrases.js";
import type { Project } from "../repo/project.js";
import { outlineOf } from "../repo/scripts/outlines.js";
import { SCRIPT_TYPE, sectorOf } from "../runtime/format/bytecode/bytecode.js";
import { splitAddress } from "../runtime/format/data/address.js";
import { suggest } from "../runtime/format/data/nearest.js";
import type { OutlineSubject } from "../script/outline/model.js";
import { type AssetEntry, addressOf, findRecord, recordsOf } from "./find.js";
import { targetOf, usesBy } from "./uses.js";

export interface Graph {
  readonly nodes: readonly {
    readonly id: string;
    readonly label: string;
    readonly group?: string;
    readonly isDashed?: boolean;
  }[];
  readonly edges: readonly {
    readonly from: string;
    readonly to: string;
    readonly label?: string;
    readonly isDashed?: boolean;
  }[];
}

/** `what` is `quests`, a quest's name, `Script:key`, `assets`, a type, or `Type:key`. */
export function graphOf(project: Project, what: string): Graph {
  const { type, key } = splitAddress(what);
  const { scripts } = project.assets;
  const quests = scripts?.quests ?? [];
  if (what === "quests") return questGraph(project);
  if (what === "assets") return referenceGraph(project, recordsOf(project));
  if (type === SCRIPT_TYPE && key !== undefined)
    return stateGraph(project, { script: findRecord(project, what).entry.key });
  if (project.catalogs.has(type))
    return referenceGraph(project, key === undefined ? recordsOf(project, type) : [findRecord(project, what)]);
  const quest = type === "Quest" ? (key ?? what) : what;
  if (quests.some(({ name }) => name === quest)) return stateGraph(project, { quest });
  if (scripts?.catalog.get(what)) return stateGraph(project, { script: what });
  const names = ["quests", "assets", ...project.catalogs.keys(), ...quests.map(({ name }) => name)];
  throw new Failure(`there is no type or quest called ${quote(quest)}${suggest(quest, names)}`);
}

function questGraph({ assets }: Project): Graph {
  const quests = assets.scripts?.quests ?? [];
  const names = new Set(quests.map(({ name }) => name));
  return {
    nodes: quests.map(({ name, script, isOff }) => ({
      id: name,
      label: name,
      group: sectorOf(script),
      isDashed: isOff,
    })),
    edges: quests.flatMap(({ name: to, needs }) =>
      needs.flatMap(({ name: from, isPlain }) => (names.has(from) ? { from, to, isDashed: !isPlain } : [])),
    ),
  };
}

function stateGraph({ assets: { scripts } }: Project, subject: OutlineSubject): Graph {
  const outline = scripts && outlineOf(scripts, subject);
  if (!scripts || !outline) throw new Failure("that script cannot be read; `bake check` says why");
  const quests = "script" in subject ? scripts.quests.filter(({ script }) => script === subject.script) : [];
  if (outline.states.length === 0 && quests.length > 0)
    throw new Failure(`that script's states are its quests'; name one: ${quests.map(({ name }) => name).join(", ")}`);
  const levels = [...outline.states, outline.top];
  const edges = levels.flatMap(({ name, exits }) =>
    exits.map(({ to, by }) => ({ from: name || "(any state)", to: to ?? "(finished)", label: by })),
  );
  const ids = new Set([...outline.states.map(({ name }) => name), ...edges.flatMap(({ from, to }) => [from, to])]);
  return { nodes: Array.from(ids, (id) => ({ id, label: id, isDashed: id.startsWith("(") })), edges };
}

/** Returns the graph of the roots and of every asset that they lead to, directly or not. */
function referenceGraph(project: Project, roots: readonly AssetEntry[]): Graph {
  const reached = new Map(roots.map((assetEntry) => [addressOf(assetEntry), assetEntry]));
  const edges = new Map<string, Graph["edges"][number]>();
  for (const [from, assetEntry] of reached) {
    for (const use of usesBy(project, assetEntry)) {
      const target = targetOf(project, use);
      if (!target) continue;
      const edge = { from, to: addressOf(target), ...(use.isParent && { label: "extends", isDashed: true }) };
      edges.set(JSON.stringify(edge), edge);
      reached.set(edge.to, target);
    }
  }
  const nodes = Array.from(reached, ([id, { type, entry }]) => ({
    id,
    label: entry.key,
    group: type,
    isDashed: entry.isAbstract,
  }));
  return { nodes, edges: [...edges.values()] };
}
