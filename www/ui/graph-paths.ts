import type { Edge } from "../generated/unmix.js";

export function isSameEdge(one: Edge, other: Edge): boolean {
  return one.from === other.from && one.to === other.to;
}

/** The edges with this one added or taken out. */
export function withEdge(edges: Edge[], edge: Edge, isPresent: boolean): Edge[] {
  const others = edges.filter((other) => !isSameEdge(edge, other));
  return isPresent ? [...others, edge] : others;
}

/** The shortest cycle that a new edge would close, starting with that edge. */
export function cycleClosedBy(edges: Edge[], edge: Edge): Edge[] | undefined {
  // A map's iterator also visits the entries added on the way, which makes this a breadth-first search.
  const paths = new Map([[edge.to, [edge]]]);
  for (const [node, path] of paths) {
    for (const next of edges) {
      if (next.from === node && !paths.has(next.to)) paths.set(next.to, [...path, next]);
    }
  }
  return paths.get(edge.from);
}
