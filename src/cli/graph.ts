// `bake graph` prints a graph of quests, states or references, for Graphviz or Mermaid.
import { type Graph, graphOf } from "../analysis/graphs.js";
import { openWorkspace } from "./open-workspace.js";
import { type CommonFlags, warnOfErrors } from "./report.js";
import { EXIT, print } from "./terminal.js";

export interface GraphFlags extends CommonFlags {
  readonly format: "dot" | "mermaid";
}

export async function graph({ folder, format }: GraphFlags, what = "quests"): Promise<number> {
  const { project } = await openWorkspace(folder);
  const drawn = graphOf(project, what);
  warnOfErrors(project.diagnostics());
  print((format === "dot" ? toDot(drawn) : toMermaid(drawn)).join("\n"));
  return EXIT.done;
}

function groupsOf({ nodes }: Graph): [string, Graph["nodes"]][] {
  const groups = new Map<string, Graph["nodes"][number][]>();
  for (const node of nodes) if (!groups.get(node.group ?? "")?.push(node)) groups.set(node.group ?? "", [node]);
  return [...groups];
}

function toDot(drawn: Graph): string[] {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&").replace(/[\r\n]/g, " ")}"`;
  const attributes = (...each: (string | false | undefined)[]) =>
    each.some(Boolean) ? ` [${each.filter(Boolean).join(", ")}]` : "";
  const lineOf = ({ id, label, isDashed }: Graph["nodes"][number]) =>
    `${quoted(id)}${attributes(label !== id && `label=${quoted(label)}`, isDashed && "style=dashed")}`;
  const nodes = groupsOf(drawn).flatMap(([group, members]) =>
    group === ""
      ? members.map(lineOf)
      : [
          `subgraph ${quoted(`cluster ${group}`)} {`,
          `  label=${quoted(group)}`,
          ...members.map((node) => `  ${lineOf(node)}`),
          "}",
        ],
  );
  const edges = drawn.edges.map(
    ({ from, to, label, isDashed }) =>
      `${quoted(from)} -> ${quoted(to)}${attributes(label && `label=${quoted(label)}`, isDashed && "style=dashed")}`,
  );
  return ["digraph {", ...["rankdir=LR", "node [shape=box]", ...nodes, ...edges].map((line) => `  ${line}`), "}"];
}

/** Node ids are numbered, since Mermaid reserves many words. */
function toMermaid(drawn: Graph): string[] {
  const quoted = (text: string) => `"${text.replace(/["#&<>`\r\n]/g, (letter) => `#${letter.charCodeAt(0)};`)}"`;
  const ids = new Map(drawn.nodes.map(({ id }, i) => [id, `n${i + 1}`]));
  const lineOf = ({ id, label, isDashed }: Graph["nodes"][number]) =>
    `${ids.get(id)}[${quoted(label)}]${isDashed ? ":::faint" : ""}`;
  const nodes = groupsOf(drawn).flatMap(([group, members], i) =>
    group === ""
      ? members.map(lineOf)
      : [`subgraph g${i + 1} [${quoted(group)}]`, ...members.map((node) => `  ${lineOf(node)}`), "end"],
  );
  const edges = drawn.edges.map(
    ({ from, to, label, isDashed }) =>
      `${ids.get(from)} ${isDashed ? "-.->" : "-->"}${label ? `|${quoted(label)}|` : ""} ${ids.get(to)}`,
  );
  const styles = drawn.nodes.some(({ isDashed }) => isDashed) ? ["classDef faint stroke-dasharray: 4"] : [];
  return ["flowchart LR", ...[...nodes, ...edges, ...styles].map((line) => `  ${line}`)];
}
