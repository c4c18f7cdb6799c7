import { Graph, layout, type Point } from "@dagrejs/dagre";

export const BOX = { width: 200, height: 58 };

export interface Drawing {
  width: number;
  height: number;
  corners: Map<string, { left: number; top: number }>;
  arrows: { from: string; to: string; path: string }[];
}

/** Places the nodes from left to right. Dependencies on nodes that are not among them are left out. */
export function draw(nodes: { id: string; depends: string[] }[]): Drawing {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 16, ranksep: 48, marginx: 4, marginy: 4 });
  for (const { id } of nodes) graph.setNode(id, { ...BOX });
  const needs = new Map(nodes.map(({ id, depends }) => [id, depends.filter((other) => graph.hasNode(other))]));
  for (const [id, direct] of needs) {
    // An arrow that a longer way implies says nothing new, and the cost of a layout grows steeply with such arrows.
    const implied = new Set(direct.flatMap((other) => needs.get(other) ?? []));
    for (const other of implied) for (const next of needs.get(other) ?? []) implied.add(next);
    for (const other of direct) if (!implied.has(other)) graph.setEdge(other, id, {});
  }
  layout(graph);
  const cornerOf = ({ x, y }: Point) => ({ left: x - BOX.width / 2, top: y - BOX.height / 2 });
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    corners: new Map(nodes.map(({ id }) => [id, cornerOf(graph.node(id))])),
    arrows: graph.edges().map((edge) => {
      const [from, to] = [graph.node(edge.v), graph.node(edge.w)];
      // dagre gives a point in each gap between columns and in each column crossed. Only the latter steer.
      const via = graph
        .edge(edge)
        .points.slice(1, -1)
        .filter((_: Point, index: number) => index % 2 === 1);
      const across = via.flatMap(({ x, y }: Point) => [-1, 1].map((side) => ({ x: x + (side * BOX.width) / 2, y })));
      const points = [{ x: from.x + BOX.width / 2, y: from.y }, ...across, { x: to.x - BOX.width / 2 - 2, y: to.y }];
      return { from: edge.v, to: edge.w, path: curveThrough(points) };
    }),
  };
}

const curveThrough = (points: Point[]) =>
  points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join("");
