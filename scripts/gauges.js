// For tests and benchmarks: what the page's lab costs in time and memory.

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("../www/frame/lab-element.js").LabElement} Lab */

/** Runs first in each worker, which otherwise keeps its WebAssembly memory to itself. */
const KEEP_MEMORY = `{
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    globalThis.memory ??= (made.instance ?? made).exports.memory;
    return made;
  };
}`;

const WATCH = `{
  globalThis.times = { plot: 0, verdict: 0, longest: 0 };
  new PerformanceObserver((tasks) => {
    times.longest = Math.max(times.longest, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask", buffered: true });
  addEventListener("result", () => (times.verdict ||= performance.now()));
  const poll = setInterval(() => {
    if (!document.querySelector("unmix-lab")?.shadowRoot?.querySelector(".panels svg")) return;
    times.plot = performance.now();
    clearInterval(poll);
  }, 5);
  globalThis.workers = [];
  globalThis.Worker = class extends Worker {
    unanswered = new Set();
    constructor(address) {
      super(address.replace(",", ",${encodeURIComponent(KEEP_MEMORY)}"));
      workers.push(this);
      this.addEventListener("message", ({ data }) => this.unanswered.delete(data.id));
    }
    postMessage(message, ...rest) {
      if (message.type === "APPLY") this.unanswered.add(message.id);
      super.postMessage(message, ...rest);
    }
  };
}`;

/**
 * Opens the site in a page that can be measured. Its global `times` holds the milliseconds to its first
 * `plot` and `verdict`, and the `longest` task over 50 ms.
 * @param {Page} page
 * @param {string} address
 */
export async function openGauged(page, address) {
  await page.addInitScript(WATCH);
  await page.goto(address);
  return page;
}

/** @param {Page} page */
export function goFullSpeed(page) {
  return page.getByLabel("Speed", { exact: true }).selectOption("full");
}

/**
 * Calls one of the lab's methods, and gives the milliseconds until its verdict. A refusal rejects.
 * @param {Page} page
 * @param {"open" | "openPreset" | "openTable" | "run"} method
 * @param {unknown} [argument]
 * @returns {Promise<number>}
 */
export function timeVerdict(page, method, argument) {
  return page.evaluate(
    ([method, argument]) => {
      const lab = /** @type {Lab} */ (document.querySelector("unmix-lab"));
      const [began, listening] = [performance.now(), new AbortController()];
      const { signal } = listening;
      return new Promise((resolve, reject) => {
        lab.addEventListener("result", () => resolve(performance.now() - began), { signal });
        const onState = (/** @type {Event} */ event) => {
          const { error } = /** @type {CustomEvent} */ (event).detail;
          if (error) reject(error);
        };
        lab.addEventListener("statechange", onState, { signal });
        void lab[method](/** @type {never} */ (argument));
      }).finally(() => listening.abort());
    },
    /** @type {const} */ ([method, argument]),
  );
}

/**
 * Waits until the workers have nothing to do, and the page nothing to draw.
 * @param {Page} page
 */
export function settle(page, { rivals = true } = {}) {
  // Chromium now and then begins no idle period until the next frame, so each wait has a limit.
  return page.evaluate(`(async () => {
    const idle = () => new Promise((go) => requestAnimationFrame(() => requestIdleCallback(go, { timeout: 1000 })));
    const isWorking = () => workers.slice(0, ${rivals ? Infinity : 1}).some(({ unanswered }) => unanswered.size > 0);
    do await idle();
    while (isWorking());
  })()`);
}

/**
 * Each worker's WebAssembly memory in bytes. It never shrinks, so this is its peak.
 * @param {Page} page
 * @returns {Promise<number[]>}
 */
export function wasmBytes(page) {
  return Promise.all(
    page.workers().map((worker) => worker.evaluate("globalThis.memory?.buffer.byteLength ?? 0")),
  );
}

/**
 * What the main thread holds once its garbage is collected. Nodes count whether or not they are on show.
 * @param {Page} page
 */
export async function holdings(page) {
  const tools = await page.context().newCDPSession(page);
  // Some objects are only let go by the collection of others.
  for (let pass = 0; pass < 3; pass++) await tools.send("HeapProfiler.collectGarbage");
  const { nodes, jsEventListeners } = await tools.send("Memory.getDOMCounters");
  const { usedSize, backingStorageSize } = await tools.send("Runtime.getHeapUsage");
  await tools.detach();
  return { heapBytes: usedSize + backingStorageSize, nodes, listeners: jsEventListeners };
}

/**
 * How many elements the lab has on show, and how many points its clouds have.
 * @param {Page} page
 */
export function drawn(page) {
  return page.locator("unmix-lab *").evaluateAll((elements) => ({
    elements: elements.length,
    points: elements.reduce(
      (sum, one) => sum + (one.getAttribute("d")?.match(/h0(?![.\d])/g)?.length ?? 0),
      0,
    ),
  }));
}
