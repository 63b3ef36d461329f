// Nodes stand on a ring, where any edge has a clear path. So one layout serves every graph over the
// same names, and holds still while a method changes its mind.
import type { Edge } from "../generated/unmix.js";
import { shorten } from "../ui/format.js";

export type Point = [x: number, y: number];

export interface Place {
  at: Point;
  /** The name, wrapped and cut to fit. */
  lines: string[];
}

export interface GraphLayout {
  width: number;
  height: number;
  /** Half the width and height of every node. */
  reach: Point;
  /** Whether nodes are dots with their names beside them, as they are in a large graph. */
  hasDots: boolean;
  places: Map<string, Place>;
}

/** In pixels. */
const [WIDTH, LETTER, MARGIN, GAP] = [300, 6.7, 8, 14];
const KEPT_LAYOUTS = 8;
const recent = new Map<string, GraphLayout>();

/**
 * Places nodes so that these edges are short and point down; without edges, clockwise in the given
 * order. Give the result to every graph that is to be compared. It is cheap to call on every render.
 */
export function graphLayout(names: string[], edges: Edge[] = []): GraphLayout {
  return remembered([names, edges.map(({ from, to }) => [from, to])], () => {
    const order = untangled(names, edges);
    const mostBoxes = names.some((name) => name.length > 8) ? 10 : 16;
    return names.length > mostBoxes ? dots(order) : boxes(order, WIDTH);
  });
}

/** For editing: nodes are large enough to press, and stay put whatever the edges. */
export function boardLayout(names: string[], width: number): GraphLayout {
  return remembered([names, width], () => boxes(names, width));
}

function remembered(inputs: unknown, make: () => GraphLayout): GraphLayout {
  const key = JSON.stringify(inputs);
  const layout = recent.get(key) ?? make();
  recent.delete(key);
  recent.set(key, layout);
  for (const old of [...recent.keys()].slice(0, -KEPT_LAYOUTS)) recent.delete(old);
  return layout;
}

export function distance([x1, y1]: Point, [x2, y2]: Point): number {
  return Math.hypot(x2 - x1, y2 - y1);
}

/** Whether a point is within `margin` of a node, which is a box with round ends. */
export function isOnNode({ reach }: GraphLayout, centre: Point, [x, y]: Point, margin: number): boolean {
  const across = Math.max(Math.abs(x - centre[0]) - (reach[0] - reach[1]), 0);
  return across ** 2 + (y - centre[1]) ** 2 <= (reach[1] + margin) ** 2;
}

/** A share of a turn, clockwise from the top. Three nodes read best as a row with the middle one raised. */
function turnOf(slot: number, count: number): number {
  return ((slot + count - (count === 3 ? 1 : 0.5)) % count) / count;
}

/** Moves one node at a time to another slot, for as long as that helps. */
function untangled(names: string[], edges: Edge[]): string[] {
  const count = names.length;
  const links = edges
    .map(({ from, to }) => [names.indexOf(from), names.indexOf(to)])
    .filter((ends) => !ends.includes(-1));
  const heights = names.map((_, slot) => Math.cos(2 * Math.PI * turnOf(slot, count)));
  const priceOf = (start: number, end: number) => {
    const [apart, rise] = [Math.abs(start - end), (heights[end] as number) - (heights[start] as number)];
    return Math.min(apart, count - apart) + (rise > 0.01 ? 0.6 + rise : 0);
  };
  const prices = Float64Array.from({ length: count ** 2 }, (_, at) =>
    priceOf(Math.floor(at / count), at % count),
  );
  /** The slots of each edge's start and end, in turn. */
  const ends = Int32Array.from(links.flat());
  // It is tried for every pair of slots, so it makes no arrays.
  function costAfter(from: number, to: number): number {
    let sum = 0;
    for (let at = 0; at < ends.length; at += 2) {
      sum += prices[
        count * moved(ends[at] as number, from, to) + moved(ends[at + 1] as number, from, to)
      ] as number;
    }
    return sum;
  }

  const order = [...names];
  for (
    let [pass, lowest, before] = [0, costAfter(0, 0), Infinity];
    pass < 200 / count && lowest < before;
    pass++
  ) {
    before = lowest;
    for (const from of names.keys()) {
      for (const to of names.keys()) {
        const total = costAfter(from, to);
        if (total >= lowest - 1e-6) continue;
        lowest = total;
        order.splice(to, 0, ...order.splice(from, 1));
        ends.set(ends.map((slot) => moved(slot, from, to)));
      }
    }
  }
  return order;
}

/** Where the node in `slot` stands once the one in `from` has moved to `to`. */
function moved(slot: number, from: number, to: number): number {
  if (slot === from) return to;
  const without = slot > from ? slot - 1 : slot;
  return without >= to ? without + 1 : without;
}

function boxes(names: string[], width: number): GraphLayout {
  const labels = names.map((name) => wrap(name, names.length > 10 ? 8 : 12));
  const letters = Math.max(0, ...labels.flat().map((line) => [...line].length));
  const tall = names.length > 10 && labels.every((lines) => lines.length === 1) ? 14 : 17;
  const reach: Point = [Math.max(tall, (letters * LETTER) / 2 + 5), tall];
  const across = Math.min(width / 2 - reach[0] - MARGIN, 50 + 18 * names.length);
  const points = ring(names.length, across, reach);
  const heights = points.map(([, y]) => y);
  const top = Math.min(0, ...heights) - reach[1] - MARGIN;
  const places = points.map(([x, y], slot): [string, Place] => [
    names[slot] as string,
    { at: [x + width / 2, y - top], lines: labels[slot] as string[] },
  ]);
  const height = Math.ceil(Math.max(0, ...heights) + reach[1] + MARGIN - top);
  return { width, height, reach, hasDots: false, places: new Map(places) };
}

/** Points round the origin. Wide nodes stand in rows of two, which keeps them apart at the top and bottom. */
function ring(count: number, across: number, reach: Point): Point[] {
  const turns = Array.from({ length: count }, (_, slot) => turnOf(slot, count));
  const nearest = reach[0] + GAP / 2;
  if (count === 1) return [[0, 0]];
  if (count <= 4 || across * Math.sin(Math.PI / count) >= nearest) {
    const down = Math.min(22 + 13 * count, across);
    return turns.map((turn) => [across * Math.sin(2 * Math.PI * turn), -down * Math.cos(2 * Math.PI * turn)]);
  }
  const down = (count / 4) * (2 * reach[1] + (count > 12 ? GAP : 2.6 * GAP));
  return turns.map((turn) => {
    const level = 1 - 4 * Math.abs(turn - 0.5);
    const bulge = Math.max(across * Math.sqrt(1 - level ** 2), nearest + 4);
    return [Math.sign(0.5 - turn) * bulge, level * down];
  });
}

function dots(names: string[]): GraphLayout {
  const labels = names.map((name) => abridge(name, 14));
  const room = 12 + LETTER * Math.max(...labels.map((label) => [...label].length));
  const radius = Math.max(0.6 * WIDTH - room, 2.9 * names.length);
  const middle = radius + room;
  const places = names.map((name, slot): [string, Place] => {
    const angle = 2 * Math.PI * turnOf(slot, names.length);
    const at: Point = [middle + radius * Math.sin(angle), middle - radius * Math.cos(angle)];
    return [name, { at, lines: [labels[slot] as string] }];
  });
  return { width: 2 * middle, height: 2 * middle, reach: [4, 4], hasDots: true, places: new Map(places) };
}

/** At most two lines, broken between words if that is possible. */
function wrap(name: string, most: number): string[] {
  const letters = [...name];
  if (letters.length <= most) return [name];
  const gap = letters.slice(0, most).findLastIndex((letter) => /[\s_./-]/.test(letter));
  const end = gap > 2 ? gap + 1 : most;
  return [letters.slice(0, end).join("").trim(), abridge(letters.slice(end).join(""), most)];
}

/** Keeps the end too, which is where the names of a table's columns often differ. */
function abridge(name: string, most: number): string {
  const letters = [...name];
  return letters.length > most ? shorten(name, most - 4) + letters.slice(-4).join("") : name;
}
