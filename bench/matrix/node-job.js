// Measures one kind of work through the package. Each case has a process of its own, and so its own peak memory.
import { openAsBlob, readFileSync } from "node:fs";
import { describeTable, readLink, run, Session } from "unmix";
import { costs, elapsed } from "./timing.js";

/** @type {Record<string, (input: any) => Promise<unknown>>} */
const WORK = {
  fit: run,
  start: async (experiment) => (await Session.start(experiment, { workers: 1 })).close(),
  link: readLink,
  async table(path) {
    const bytes = await openAsBlob(path);
    await describeTable(bytes);
    await run({ version: 1, data: { kind: "csv", bytes, select: [0, 1] }, method: { name: "cause-effect" } });
  },
};

const { work, inputs } = JSON.parse(readFileSync(process.stdin.fd, "utf8"));
const time = (/** @type {unknown} */ input) => elapsed(() => WORK[work]?.(input));
// This loads and compiles the code.
await time(inputs[0]);
console.log(JSON.stringify(await costs(inputs, time, () => 1024 * process.resourceUsage().maxRSS)));
