// The controls of a generated graph, drawn or random.
import { html, type TemplateResult } from "lit";
import type { CausalGraph, CountOrList, Edge, GraphMechanisms, NoiseShape } from "../../generated/unmix.js";
import { type Choices, select, slider, toggles } from "../../ui/controls.js";
import { shorten } from "../../ui/format.js";
import "../../desk/graph-editor.js";
import { edgesAmong } from "../../desk/design-controls.js";
import type { Desk } from "../../desk/lab.js";
import { withEdge } from "../../ui/graph-paths.js";
import { inOrder } from "../../ui/names.js";
import { type Picture, toldOnlyOf } from "./methods.js";

type World = Required<CausalGraph>;
type Edit = (change: (latest: World) => CausalGraph) => void;

export const ROWS = [50, 100, 200, 500, 1000, 2000, 5000, 10_000];
const MOST_DRAWN = 16;
const NODES = [2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 30, 40, 50];
const COUNTS = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40, 60, 80, 100, 150];
const MECHANISMS: Choices<GraphMechanisms> = [
  ["linear", "Straight lines"],
  ["gp", "Random curves"],
  ["mlp", "Random networks"],
  ["location-scale", "Curves, changing noise"],
  ["post-nonlinear", "Curves, then bent"],
];
const NOISES: Choices<NoiseShape> = [
  ["gaussian", "Gaussian"],
  ["laplace", "Laplace"],
  ["uniform", "Uniform"],
  ["exponential", "Exponential"],
  ["mixed", "Mixed"],
];

export function isDrawn({ nodes = 0, edges }: CausalGraph): boolean {
  return Array.isArray(edges) && countOf(nodes) <= MOST_DRAWN;
}

/** The true graph on show, to go on editing, or a small one if that cannot be drawn. */
export function drawnCopy(view?: Picture): CausalGraph {
  const { edges, hidden = [] } = view?.trueGraph ?? {};
  const nodes = inOrder([...(view?.variables ?? []), ...hidden]);
  return edges && nodes.length <= MOST_DRAWN
    ? { nodes, hidden, edges: edges.map(({ from, to }) => ({ from, to })) }
    : { nodes: numbered(4), edges: [{ from: "x1", to: "x2" }] };
}

export function worldControls(desk: Desk): TemplateResult {
  const world = desk.experiment.data as World;
  const edit: Edit = (change) =>
    desk.change(({ data, method }) => {
      if (data.kind !== "graph") return {};
      const changed = { ...(data as World), kind: data.kind, ...change(data as World) };
      const observed = namesOf(changed).filter((name) => !listOf(changed.hidden).includes(name));
      return { data: changed, method: toldOnlyOf(method, observed) };
    });
  const set = (key: keyof World) => (value: unknown) => edit(() => ({ [key]: value }));
  const experiments = COUNTS.filter((count) => count <= Math.min(countOf(world.nodes), 20));
  return html`${isDrawn(world) ? drawnControls(world, edit) : randomControls(world, edit)}
    ${select("Mechanisms", MECHANISMS, world.mechanisms, set("mechanisms"), "mechanisms")}
    <div class="row">
      ${select("Noise", NOISES, world.noise, set("noise"), "noise-shape")} ${slider("Rows", ROWS, world.rows, set("rows"), "rows")}
    </div>
    ${slider("Experiments that set a variable", experiments, countOf(world.interventions), set("interventions"), "experiments")}`;
}

function randomControls(world: World, edit: Edit): TemplateResult {
  const mostEdges = (nodes: number) => Math.min((nodes * (nodes - 1)) / 2, 4 * nodes);
  const [nodes, edges, hidden] = [countOf(world.nodes), countOf(world.edges), countOf(world.hidden)];
  const upTo = (most: number) => COUNTS.filter((count) => count <= most);
  // The edges per node stay as they are.
  const resize = (count: number) =>
    edit((latest) => ({
      nodes: count,
      edges: Math.min(Math.round((countOf(latest.edges) * count) / countOf(latest.nodes)), mostEdges(count)),
      hidden: Math.min(countOf(latest.hidden), count - 2),
      interventions: Math.min(countOf(latest.interventions), count),
    }));
  return html`<div class="row">
      ${slider("Nodes", NODES, nodes, resize, "nodes")}
      ${slider("Edges", upTo(mostEdges(nodes)), edges, (edges) => edit(() => ({ edges })), "edges")}
    </div>
    ${slider("Hidden nodes", upTo(Math.min(nodes - 2, 10)), hidden, (hidden) => edit(() => ({ hidden })), "hidden")}`;
}

function drawnControls(world: World, edit: Edit): TemplateResult {
  const [nodes, hidden] = [namesOf(world), listOf(world.hidden)];
  const resize = (count: number) =>
    edit((latest) => {
      const nodes = [...new Set([...namesOf(latest), ...numbered(count)])].slice(0, count);
      return {
        nodes,
        edges: edgesAmong(nodes, listOf(latest.edges)),
        hidden: nodes.filter((name) => listOf(latest.hidden).includes(name)).slice(0, count - 2),
        interventions: Math.min(countOf(latest.interventions), count),
      };
    });
  const onEdit = (edge: Edge, isPresent: boolean) =>
    edit(({ edges }) => ({ edges: withEdge(listOf(edges), edge, isPresent) }));
  const hide = (node: string, isOn: boolean) =>
    edit(({ hidden }) => ({
      hidden: nodes.filter((name) => (name === node ? isOn : listOf(hidden).includes(name))),
    }));
  return html`${slider(
    "Nodes",
    NODES.filter((count) => count <= MOST_DRAWN),
    nodes.length,
    resize,
    "nodes",
  )}
    <unmix-graph-editor data-control="graph" data-name="Graph" .nodes=${nodes} .edges=${world.edges} .hiddenNodes=${hidden} .onEdit=${onEdit}></unmix-graph-editor>
    <div class="field" data-control="hidden"><span>Hidden from the methods</span>
      ${toggles(
        "Hidden nodes",
        nodes.map((name) => [name, shorten(name, 14)] as const),
        hidden,
        hide,
      )}
    </div>`;
}

function countOf(setting: CountOrList<unknown>): number {
  return Array.isArray(setting) ? setting.length : setting;
}

function listOf<T>(setting: CountOrList<T>): T[] {
  return Array.isArray(setting) ? setting : [];
}

function namesOf({ nodes }: World): string[] {
  return Array.isArray(nodes) ? nodes : numbered(nodes);
}

/** x1, x2, …, as the generator calls them. */
function numbered(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `x${index + 1}`);
}
