import type { EdgeLabel, GraphLabel, NodeLabel } from '@dagrejs/dagre';
import type { Step, Tensor } from 'kernlet';

export const NODE = { width: 168, height: 42 };

export interface GraphNode {
  readonly name: string;
  readonly op: string;
  readonly shape: readonly number[];
  readonly milliseconds: number;
  /** Of the time of all steps. */
  readonly share: number;
  readonly hasNaN: boolean;
  /** Its middle. */
  readonly x: number;
  readonly y: number;
}

export interface GraphEdge {
  readonly from: number;
  readonly to: number;
  readonly points: readonly (readonly [number, number])[];
}

/** The nodes are in the order of the steps. */
export interface Graph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
  readonly width: number;
  readonly height: number;
}

const hasNaN = ({ data }: Tensor): boolean =>
  (data instanceof Float32Array || data instanceof Float64Array) && data.includes(NaN);

export async function layOut(steps: readonly Step[]): Promise<Graph> {
  // Only this page needs it.
  const dagre = await import('@dagrejs/dagre');
  const graph = new dagre.Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ ranksep: 18, nodesep: 14, edgesep: 10, marginx: 16, marginy: 16 });
  const places = new Map<string, string>();
  for (const [index, { name, inputNames }] of steps.entries()) {
    graph.setNode(String(index), { ...NODE });
    for (const source of inputNames.flatMap((input) => places.get(input) ?? []))
      graph.setEdge(source, String(index), {});
    places.set(name, String(index));
  }
  dagre.layout(graph);

  const total = steps.reduce((sum, { ms }) => sum + ms, 0);
  const nodes = steps.map(({ name, op, output, ms }, index) => {
    const { x = 0, y = 0 } = graph.node(String(index));
    return { name, op, shape: output.shape, milliseconds: ms, share: ms && ms / total, hasNaN: hasNaN(output), x, y };
  });
  const edges = graph.edges().map((edge) => ({
    from: Number(edge.v),
    to: Number(edge.w),
    points: (graph.edge(edge).points ?? []).map(({ x, y }) => [x, y] as const),
  }));
  const { width = 0, height = 0 } = graph.graph();
  return { nodes, edges, width, height };
}
