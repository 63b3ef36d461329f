// A table's entries as dots with bars. Widths are in percent, so the lettering keeps its size on any screen.

/** @typedef {import("./compare.js").Table} Table */

const LANE = 9;
const GAP = 14;
const FOOT = 38;

/** Drawn once in a page, for every figure and legend to use. */
export const MARKS = `<svg width="0" height="0" aria-hidden="true"><defs>
<path id="published" d="M0-5.5 5.5 0 0 5.5-5.5 0z"/><path id="paper" d="M-4-4h8v8h-8z"/><circle id="default" r="4.5"/>
</defs></svg>`;

/** @param {Table} table */
export function legend({ columns }) {
  const item = (/** @type {Table["columns"][number]} */ { label, mark }) =>
    `<li><svg class="${mark}" aria-hidden="true"><use href="#${mark}" x="7" y="7"/></svg>${label}</li>`;
  return `<ul class="legend">${columns.map(item).join("")}</ul>`;
}

/** @param {Table} table */
export function figure({ title, better, columns, rows, isLog }) {
  const entries = rows.flatMap((row) => row.entries).filter((entry) => entry !== undefined);
  const ends = entries.flatMap(({ value, low, high }) => [value, low, high]);
  const ticks = isLog ? powersAround(ends.filter((end) => end > 0)) : stepsAround(ends);
  const [first, last] = [Math.min(...ticks), Math.max(...ticks)];
  // On a logarithmic axis, a bar that reaches 0 stops at the edge.
  const bend = isLog ? (/** @type {number} */ value) => Math.log(Math.max(first, value)) : Number;
  const across = (/** @type {number} */ value) =>
    `${Number(((100 * (bend(value) - bend(first))) / (bend(last) - bend(first))).toFixed(1))}%`;

  const pitch = GAP + LANE * columns.length;
  const bottom = pitch * rows.length;
  const bands = rows.map(({ label, isBehind }, at) => {
    const band = `<rect y="${pitch * at + 1}" width="100%" height="${pitch - 2}"/>`;
    const kind = isBehind ? ' class="behind"' : "";
    return `<g${kind}>${band}<text x="-10" y="${Math.round(pitch * (at + 0.5)) + 4}">${isBehind ? "▼ " : ""}${label}</text></g>`;
  });
  const grid = ticks.map((tick) => {
    const [x, text] = [across(tick), String(tick).replace("-", "−")];
    return `<line x1="${x}" x2="${x}" y2="${bottom}"/><text x="${x}" y="${bottom + 14}">${text}</text>`;
  });
  const series = columns.map(({ mark }, lane) => {
    const marks = rows.map(({ entries: { [lane]: entry } }, at) => {
      if (!entry) return "";
      const y = Math.round(pitch * at + GAP / 2 + LANE * (lane + 0.5));
      const bar = `<line x1="${across(entry.low)}" x2="${across(entry.high)}" y1="${y}" y2="${y}"/>`;
      return `${entry.low < entry.high ? bar : ""}<use href="#${mark}" x="${across(entry.value)}" y="${y}"/>`;
    });
    return `<g class="${mark}">${marks.join("")}</g>`;
  });
  const axis = `<text x="50%" y="${bottom + 32}">${title} (${better} is better)</text>`;
  return `<svg class="dots" height="${bottom + FOOT}" role="img" aria-label="${title}, as in the table that follows.">
<g class="rows">${bands.join("")}</g><g class="axis">${grid.join("")}${axis}</g>${series.join("")}</svg>`;
}

/** At most six round numbers that span the values. */
function stepsAround(/** @type {number[]} */ values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = (high - low || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 2.5, 5].find((factor) => power * factor >= rough) ?? 10);
  // A bar that only just passes a tick is not worth another.
  const [from, to] = [Math.floor(low / step + 0.05), Math.ceil(high / step - 0.05)];
  const count = Math.max(2, to - from + 1);
  return Array.from({ length: count }, (_, at) => Number(((from + at) * step).toPrecision(6)));
}

function powersAround(/** @type {number[]} */ values) {
  const from = Math.floor(Math.log10(Math.min(...values)));
  const count = Math.floor(Math.log10(Math.max(...values))) - from + 2;
  return Array.from({ length: count }, (_, at) => Number(`1e${from + at}`));
}
