// Draws a graph, which dagre lays out in layers and React Flow renders. The layout is computed each time, so no
// coordinates are stored in the project.
import dagre from "@dagrejs/dagre";
import {
  BaseEdge,
  Controls,
  type Edge,
  EdgeLabelRenderer,
  type EdgeProps,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import { type ReactNode, useEffect, useMemo } from "react";

export interface Box {
  readonly id: string;
  readonly group?: string;
  readonly width: number;
  readonly height: number;
  readonly content: ReactNode;
}

export interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly label?: ReactNode;
  readonly labelWidth: number;
  readonly isFaint?: boolean;
}

interface Props {
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
  readonly isDownward: boolean;
  /** Called when the user drags an arrow from one box to another. Without it, arrows cannot be dragged. */
  onConnect?(from: string, to: string): void;
}

type Point = { readonly x: number; readonly y: number };
type BoxNode = Node<{ content: ReactNode; isDownward: boolean; isConnectable: boolean }>;
type ArrowEdge = Edge<{ points: readonly Point[]; middle: Point; label: ReactNode }>;

const NODE_TYPES = {
  box: BoxView,
  sector: ({ data }: NodeProps<BoxNode>) => <div className="sector">{data.content}</div>,
};
const EDGE_TYPES = { arrow: ArrowView };
/** The space above and below keeps the boxes clear of the buttons that lie over the diagram. */
const FIT = { padding: { x: "12px", y: "42px" }, maxZoom: 1 } as const;

export function Diagram({ boxes, arrows, isDownward, onConnect }: Props) {
  // The graph is laid out again only when its structure changes, and not when a box's content does.
  const structure = JSON.stringify([
    boxes.map(({ id, group, width }) => [id, group, width]),
    arrows.map(({ from, to, labelWidth }) => [from, to, labelWidth]),
  ]);
  const graph = useMemo(() => layOut(boxes, arrows, isDownward), [structure]);
  const nodeOf = (id: string, type: string, content: ReactNode): BoxNode => {
    const { x = 0, y = 0, width, height } = graph.node(id);
    const data = { content, isDownward, isConnectable: !!onConnect };
    return {
      id,
      type,
      data,
      width,
      height,
      measured: { width, height },
      position: { x: x - width / 2, y: y - height / 2 },
      ...(type === "box" ? { zIndex: 1 } : { zIndex: -1, style: { pointerEvents: "none" } }),
    };
  };
  const groups = [...new Set(boxes.flatMap(({ group }) => group || []))];
  const nodes = [
    ...groups.map((group) => nodeOf(`/${group}`, "sector", group)),
    ...boxes.map(({ id, content }) => nodeOf(`.${id}`, "box", content)),
  ];
  const edges = arrows.map(({ from, to, label, isFaint }): ArrowEdge => {
    const { points = [], x = 0, y = 0 } = graph.edge(`.${from}`, `.${to}`);
    const data = { points, middle: { x, y }, label };
    const markerEnd = { type: MarkerType.ArrowClosed, color: "#8a93a6" };
    return {
      id: JSON.stringify([from, to]),
      type: "arrow",
      source: `.${from}`,
      target: `.${to}`,
      data,
      markerEnd,
      className: isFaint ? "faint" : "",
    };
  });
  return (
    <div className="diagram">
      <ReactFlow
        {...{ nodes, edges }}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        fitView
        fitViewOptions={FIT}
        minZoom={0.1}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        connectOnClick={false}
        isValidConnection={({ source, target }) => source !== target}
        onConnect={({ source, target }) => onConnect?.(source.slice(1), target.slice(1))}
      >
        <Controls orientation="horizontal" showInteractive={false} fitViewOptions={FIT} />
        <Refit structure={structure} />
      </ReactFlow>
    </div>
  );
}

function Refit({ structure }: { structure: string }) {
  const flow = useReactFlow();
  const width = useViewportStore((store) => store.width);
  useEffect(() => void flow.fitView(FIT), [structure, width]);
  return null;
}

/** A box's id gets a `.` in front and a group's id a `/`, so that a box and a group can have the same name. */
function layOut(boxes: readonly Box[], arrows: readonly Arrow[], isDownward: boolean) {
  const graph = new dagre.graphlib.Graph({ compound: true });
  graph.setGraph({ rankdir: isDownward ? "TB" : "LR", nodesep: 36, ranksep: isDownward ? 44 : 30 });
  for (const { id, group, width, height } of boxes) {
    graph.setNode(`.${id}`, { width, height });
    if (group && !graph.hasNode(`/${group}`)) graph.setNode(`/${group}`, {});
    if (group) graph.setParent(`.${id}`, `/${group}`);
  }
  for (const { from, to, labelWidth } of arrows)
    graph.setEdge(`.${from}`, `.${to}`, { width: labelWidth, height: 18, labelpos: "c" });
  dagre.layout(graph);
  return graph;
}

/** The target handle covers the whole box, and takes the pointer only while an arrow is being dragged. */
function BoxView({ data: { content, isDownward, isConnectable } }: NodeProps<BoxNode>) {
  return (
    <>
      {content}
      <Handle
        type="target"
        position={isDownward ? Position.Top : Position.Left}
        isConnectable={isConnectable}
        isConnectableStart={false}
      />
      <Handle type="source" position={isDownward ? Position.Bottom : Position.Right} isConnectable={isConnectable} />
    </>
  );
}

function ArrowView({ data, markerEnd }: EdgeProps<ArrowEdge>) {
  const { points = [], middle, label } = data ?? {};
  const halfway = (a: Point, b: Point) => `${(a.x + b.x) / 2} ${(a.y + b.y) / 2}`;
  const steps = points.map((point, i) => {
    const next = points[i + 1];
    return i > 0 && next
      ? `Q${point.x} ${point.y} ${halfway(point, next)}`
      : `${i === 0 ? "M" : "L"}${point.x} ${point.y}${next ? `L${halfway(point, next)}` : ""}`;
  });
  return (
    <>
      <BaseEdge path={steps.join("")} markerEnd={markerEnd} />
      <EdgeLabelRenderer>
        <div className="arrow-label nopan" style={{ left: middle?.x, top: middle?.y }}>
          {label}
        </div>
      </EdgeLabelRenderer>
    </>
  );
}
