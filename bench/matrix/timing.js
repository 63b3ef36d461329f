/**
 * One input's cost on one interface. Its megabytes are the peak so far, and inputs come smallest first.
 * @typedef {{ milliseconds: number, megabytes?: number }} Cost
 */

const [MOST_REPEATS, ENOUGH_MILLISECONDS] = [5, 1000];

/**
 * The least of a few timings. Slow work is timed once.
 * @param {() => Promise<number>} time
 */
async function best(time) {
  const timings = [await time()];
  while (timings.length < MOST_REPEATS && timings.length * Math.min(...timings) < ENOUGH_MILLISECONDS) {
    timings.push(await time());
  }
  return Math.min(...timings);
}

/** @param {() => unknown} work */
export async function elapsed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/**
 * Each input's cost.
 * @template Input
 * @param {Input[]} inputs
 * @param {(input: Input) => Promise<number>} time
 * @param {() => number | undefined | Promise<number>} peakBytes
 * @returns {Promise<Cost[]>}
 */
export async function costs(inputs, time, peakBytes = () => undefined) {
  const all = [];
  for (const input of inputs) {
    const [milliseconds, bytes] = [await best(() => time(input)), await peakBytes()];
    all.push({ milliseconds, megabytes: bytes && bytes / 1e6 });
  }
  return all;
}
