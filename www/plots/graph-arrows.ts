// The path of an edge between two nodes, and the marks on its ends.
import { nothing, svg, type TemplateResult } from "lit";
import type { Edge, EdgeKind } from "../generated/unmix.js";
import { distance, type GraphLayout, isOnNode, type Point } from "./graph-layout.js";

/** Points close together, from the rim of one node to the rim of another. */
export type Route = Point[];
type End = "plain" | "head" | "circle";

const ENDS: Record<EdgeKind, [from: End, to: End]> = {
  directed: ["plain", "head"],
  undirected: ["plain", "plain"],
  bidirected: ["head", "head"],
  "partly-directed": ["circle", "head"],
  "partly-undirected": ["plain", "circle"],
  unresolved: ["circle", "circle"],
};
/** How far an edge may bow towards the middle, as a share of the way there. */
const BOWS = [0, 0.2, 0.4, 0.6, 0.8, 1, 1.3];
/** In pixels. */
const [SHORTEST, HEAD, CIRCLE, SIDESTEP] = [26, 9, 3.4, 16];
const known = new WeakMap<GraphLayout, Map<string, Route>>();

/** As straight as it can be and still miss the other nodes. `isTwoWay` leaves room for the reverse edge. */
export function routeOf(layout: GraphLayout, { from, to }: Edge, isTwoWay = false): Route {
  const routes = known.get(layout) ?? new Map<string, Route>();
  const key = JSON.stringify([from, to, isTwoWay]);
  const [start, end] = [from, to].map((name) => layout.places.get(name)?.at) as [Point, Point];
  const route = routes.get(key) ?? (from === to ? loop(layout, start) : join(layout, start, end, isTwoWay));
  known.set(layout, routes.set(key, route));
  return route;
}

function join(layout: GraphLayout, start: Point, end: Point, isTwoWay: boolean): Route {
  const others = [...layout.places.values()].filter(({ at }) => at !== start && at !== end);
  const bowed = (bow: number, aside: number) => {
    const [x, y] = between(between(start, end, 0.5), [layout.width / 2, layout.height / 2], bow);
    const step = aside / distance(start, end);
    const control: Point = [x + step * (end[1] - start[1]), y - step * (end[0] - start[0])];
    return outside(layout, [start, end], curve([start, control, end]));
  };
  const isClear = (route: Route) =>
    route.length > 1 &&
    distance(route[0] as Point, route.at(-1) as Point) >= SHORTEST &&
    !others.some(({ at }) => route.some((point) => isOnNode(layout, at, point, 7)));
  const bow = layout.hasDots
    ? Math.min(0.08 + (1.6 * distance(start, end)) / layout.width, 0.45)
    : (BOWS.find((bow) => isClear(bowed(bow, 0))) ?? 1);
  return bowed(bow, isTwoWay ? SIDESTEP : 0);
}

/** A self-edge, on the side that faces away from the other nodes. */
function loop(layout: GraphLayout, [x, y]: Point): Route {
  const rise = (y <= layout.height / 2 + 1 ? -1 : 1) * (layout.reach[1] + 12) * 1.9;
  const points = curve([
    [x, y],
    [x - 38, y + rise],
    [x + 38, y + rise],
    [x, y],
  ]);
  return outside(layout, [[x, y]], points);
}

function outside(layout: GraphLayout, nodes: Point[], points: Point[]): Route {
  return points.filter((point) => !nodes.some((node) => isOnNode(layout, node, point, 1.5)));
}

/** A Bézier curve, with a point every two pixels or so. */
export function curve(controls: Point[]): Route {
  const sides = controls.slice(1).map((point, at) => distance(point, controls[at] as Point));
  const steps = Math.ceil(sides.reduce((sum, side) => sum + side, 1) / 2);
  const pointAt = (points: Point[], share: number): Point =>
    points.length === 1
      ? (points[0] as Point)
      : pointAt(
          points.slice(1).map((point, at) => between(points[at] as Point, point, share)),
          share,
        );
  return Array.from({ length: steps + 1 }, (_, step) => pointAt(controls, step / steps));
}

function between([x1, y1]: Point, [x2, y2]: Point, share: number): Point {
  return [x1 + share * (x2 - x1), y1 + share * (y2 - y1)];
}

/** The line and its ends in the current colour, under a wider `.grip` for a pointer. */
export function arrow(route: Route, kind: EdgeKind = "directed"): TemplateResult | typeof nothing {
  const [first, last] = [route[0], route.at(-1)];
  if (!first || !last) return nothing;
  const [tail, head] = ENDS[kind];
  const room = { plain: 0, head: HEAD - 2, circle: 2 * CIRCLE };
  const start = route.findIndex((point) => distance(point, first) >= room[tail]);
  const stop = route.findLastIndex((point) => distance(point, last) >= room[head]);
  const shaft = route.slice(start, stop + 1).filter((_, at, all) => at % 3 === 0 || at === all.length - 1);
  const d = shaft.map(([x, y], at) => `${at ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
  return svg`<path class="grip" d=${d} /><path class="shaft" d=${d} />
    ${ending(tail, first, route[start] ?? last)}${ending(head, last, route[stop] ?? first)}`;
}

function ending(end: End, [x, y]: Point, behind: Point): TemplateResult | typeof nothing {
  if (end === "plain") return nothing;
  const turned = `translate(${x} ${y}) rotate(${(Math.atan2(y - behind[1], x - behind[0]) * 180) / Math.PI})`;
  return end === "head"
    ? svg`<path class="head" transform=${turned} d="M0 0l${-HEAD} -4v8z" />`
    : svg`<circle class="ring" transform=${turned} cx=${-CIRCLE} r=${CIRCLE} />`;
}
