// Times whole fits of a CSV table through the package in Node, and through the command line.
import { execFileSync } from "node:child_process";
import { run } from "unmix";

/** @param {number} rows */
function table(rows) {
  const line = () => {
    const x = Math.log(Math.random() / Math.random());
    return `${x.toFixed(5)},${(Math.tanh(x) + 0.3 * (Math.random() - Math.random())).toFixed(5)}`;
  };
  return `x,y\n${Array.from({ length: rows }, line).join("\n")}`;
}

/** @param {() => unknown} work */
async function bestMilliseconds(work) {
  const timings = [];
  for (let repeat = 0; repeat < 4; repeat++) {
    const start = performance.now();
    await work();
    timings.push(performance.now() - start);
  }
  return Number(Math.min(...timings).toPrecision(2));
}

/** @param {string} command The path of the `unmix` program. */
export async function timeFits(command) {
  const results = [];
  for (const rows of [500, 10_000, 1_000_000]) {
    const text = table(rows);
    for (const name of /** @type {const} */ (["cause-effect", "carefl", "realnvp"])) {
      results.push({
        method: name,
        rows,
        "Node ms": await bestMilliseconds(() =>
          run({ version: 1, data: { kind: "csv", text }, method: { name } }),
        ),
        "command ms": await bestMilliseconds(() =>
          execFileSync(command, ["fit", name, "-"], { input: text }),
        ),
      });
    }
  }
  return results;
}
