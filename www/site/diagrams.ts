// Each lab's problem as a small picture. Dashed nodes are hidden, and coloured lines are what the lab finds.
import { html, svg, type TemplateResult } from "lit";

interface Sketch {
  /** Positions by label. Labels that start with z or s are hidden variables. */
  nodes: Record<string, [number, number]>;
  /** Pairs of labels, such as "x y". */
  found: string[];
  given?: string[];
}

const RADIUS = 13;
const all = (from: string[], to: string[]) => from.flatMap((one) => to.map((other) => `${one} ${other}`));
const row = (y: number, gap: number, ...labels: string[]): Sketch["nodes"] =>
  Object.fromEntries(labels.map((label, at) => [label, [100 + gap * (at - (labels.length - 1) / 2), y]]));

/** By the name of the lab's default method. */
const SKETCHES: Record<string, Sketch> = {
  "cause-effect": { nodes: row(50, 120, "x", "y"), found: ["x y"] },
  cauca: {
    nodes: { ...row(16, 90, "z₁", "z₂"), ...row(84, 90, "x₁", "x₂") },
    found: all(["z₁", "z₂"], ["x₁", "x₂"]),
    given: ["z₁ z₂"],
  },
  umni: {
    nodes: { ...row(16, 80, "z₁", "z₂"), ...row(84, 70, "x₁", "x₂", "x₃") },
    found: ["z₁ z₂", ...all(["z₁", "z₂"], ["x₁", "x₂", "x₃"])],
  },
  lfoica: {
    nodes: { ...row(16, 70, "s₁", "s₂", "s₃"), ...row(84, 80, "x₁", "x₂") },
    found: all(["s₁", "s₂", "s₃"], ["x₁", "x₂"]),
  },
  "order-flow": {
    nodes: { a: [20, 50], b: [78, 16], c: [78, 84], d: [130, 50], e: [184, 50] },
    found: ["a b", "a c", "b d", "c d", "d e"],
  },
};

export function diagram(method: string): TemplateResult {
  const { nodes, found, given = [] } = SKETCHES[method] ?? { nodes: {}, found: [] };
  const node = ([label, [x, y]]: [string, [number, number]]) =>
    svg`<circle cx=${x} cy=${y} r=${RADIUS} class=${/^[zs]/.test(label) ? "latent" : ""} /><text x=${x} y=${y} dy="0.3em">${label}</text>`;
  const arrow = (edge: string) => {
    const [[x, y] = [0, 0], [endX, endY] = [0, 0]] = edge.split(" ").map((label) => nodes[label]);
    const tip = Math.hypot(endX - x, endY - y) - RADIUS - 3;
    const turn = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
    return svg`<path transform="translate(${x} ${y}) rotate(${turn})" d="M${RADIUS + 3} 0H${tip}m-5 -3l5 3l-5 3" />`;
  };
  return html`<svg class="diagram" viewBox="0 0 200 100" aria-hidden="true">
    <g class="sought">${found.map(arrow)}</g>${given.map(arrow)}${Object.entries(nodes).map(node)}
  </svg>`;
}
