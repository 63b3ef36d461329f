// Costs in Node and on the command line.
import { execFileSync, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { costs, elapsed } from "./timing.js";

/** It reports a program's peak memory. Without it, that is left out. */
const GNU_TIME = ["/usr/bin/time", "--format=%M"];
const hasGnuTime = spawnSync(String(GNU_TIME[0]), [...GNU_TIME.slice(1), "true"]).status === 0;

/**
 * @param {"fit" | "start" | "link" | "table"} work
 * @param {unknown[]} inputs
 * @returns {import("./timing.js").Cost[]}
 */
export function inNode(work, inputs) {
  const script = fileURLToPath(new URL("node-job.js", import.meta.url));
  return JSON.parse(
    String(execFileSync(process.execPath, [script], { input: JSON.stringify({ work, inputs }) })),
  );
}

/**
 * @param {string} program The path of `unmix`.
 * @param {string[][]} argumentLists
 */
export function inCommand(program, argumentLists) {
  /** @type {number | undefined} */
  let peakBytes;
  const call = (/** @type {string[]} */ list) => {
    const [first = "", ...rest] = [...(hasGnuTime ? GNU_TIME : []), program, ...list];
    const { status, stderr, error } = spawnSync(first, rest, { encoding: "utf8" });
    if (status !== 0) throw error ?? new Error(stderr);
    if (hasGnuTime) peakBytes = 1024 * Number(stderr.trim().split("\n").at(-1));
  };
  return costs(
    argumentLists,
    (list) => elapsed(() => call(list)),
    () => peakBytes,
  );
}
