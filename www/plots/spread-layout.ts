// Where the parts of a plot of spreads go. Numbers run from left to right; categories get a row each.
import { type SVGTemplateResult, svg } from "lit";
import { number, shorten } from "../ui/format.js";
import { fittingTicks, LETTER, linear, roundTicks, suitsLogarithm } from "./scale.js";
import type { Spreads } from "./spread.js";

export interface Layout {
  height: number;
  /** The grid, the ticks and the labels. */
  axes: SVGTemplateResult;
  /** The positions of the setting's values from left to right, if a line may join them. */
  order?: number[];
  /** The pixel of a measure at one of the setting's values, moved aside by up to one lane either way. */
  place(at: number, series: number, measure: number, aside?: number): [number, number];
}

const FOOT = 36;
const LANE = 22;
const HEADING = 20;

export function layoutOf(spreads: Spreads, width: number): Layout {
  const measures = spreads.series.flatMap(({ points }) =>
    points.flatMap(({ spread, runs = [] }) => {
      const error = spread?.standardError ?? 0;
      return spread ? [...runs, spread.mean - error, spread.mean + error] : runs;
    }),
  );
  const numbers = spreads.values.map((value) => (value.trim() ? Number(value) : Number.NaN));
  const all = [...measures, ...(spreads.reach ?? [])];
  const isNumeric = numbers.length > 1 && numbers.every(Number.isFinite);
  return isNumeric ? alongNumbers(spreads, numbers, all, width) : inRows(spreads, all, width);
}

function alongNumbers(spreads: Spreads, numbers: number[], measures: number[], width: number): Layout {
  const { setting, measure, series, height = 280 } = spreads;
  const ticks = roundTicks(measures, height / 60);
  const left = 8 + LETTER * Math.max(3, ...ticks.map((tick) => number(tick).length));
  const up = linear(ticks, height - FOOT - 6, 28);
  const isLog = suitsLogarithm(numbers);
  const bend = isLog ? Math.log : Number;
  const straight = linear(numbers.map(bend), left + 24, width - 24);
  const across = (value: number) => straight(bend(value));
  const widest = series.some(({ isLevel }) => isLevel) ? 0 : 16;
  const lane = Math.min(widest, width / numbers.length / series.length / 3, 44 / series.length);
  const gridLine = (tick: number) => svg`<path class="grid" d="M${left} ${up(tick)}H${width}" />
    <text x=${left - 6} y=${up(tick) + 4} text-anchor="end">${number(tick)}</text>`;
  return {
    height,
    axes: svg`<text class="title" y="11">${measure}</text> ${ticks.map(gridLine)}
      ${fittingTicks(numbers, across).map(({ at, text }) => centred(at, height - FOOT + 13, text))}
      ${centred((left + width) / 2, height - 4, shorten(setting, 40) + (isLog ? " (log scale)" : ""), "title")}`,
    order: [...numbers.keys()].sort((a, b) => (numbers[a] as number) - (numbers[b] as number)),
    place: (at, own, value, aside = 0) => [
      across(numbers[at] as number) + lane * (own - (series.length - 1) / 2 + aside),
      up(value),
    ],
  };
}

function inRows({ values, measure, series }: Spreads, measures: number[], width: number): Layout {
  const ticks = roundTicks(measures, Math.min(width / 80, 8));
  const across = linear(ticks, 18, width - 18);
  const row = HEADING + LANE * series.length + 4;
  const bottom = row * values.length;
  const heading = (value: string, at: number) => svg`
    ${ticks.map((tick) => svg`<path class="grid" d="M${across(tick)} ${row * at + HEADING}v${LANE * series.length}" />`)}
    <text class="category" y=${row * at + 14}>${shorten(value, Math.floor(width / LETTER))}</text>`;
  return {
    height: bottom + FOOT,
    axes: svg`${values.map(heading)} ${fittingTicks(ticks, across).map(({ at, text }) => centred(at, bottom + 11, text))}
      ${centred(width / 2, bottom + FOOT - 5, measure, "title")}`,
    place: (at, own, value, aside = 0) => [across(value), row * at + HEADING + LANE * (own + 0.5 + aside)],
  };
}

function centred(left: number, top: number, text: string, kind = ""): SVGTemplateResult {
  return svg`<text class=${kind} x=${left} y=${top} text-anchor="middle">${text}</text>`;
}
