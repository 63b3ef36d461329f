// Runs other programs from the project's root.
import { spawn, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * Runs a program with its output shown, and ends this process if it fails.
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, ...args) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit" });
  check([program, ...args], status, error);
}

/**
 * The same, while this process goes on.
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export function runAside(program, ...args) {
  return new Promise((done) => {
    spawn(program, args, { cwd: root, stdio: "inherit" })
      .on("error", (error) => check([program, ...args], null, error))
      .on("exit", (status) => done(check([program, ...args], status)));
  });
}

/**
 * @param {string[]} command
 * @param {number | null} status
 * @param {Error} [error]
 */
function check(command, status, error) {
  if (status === 0) return;
  console.error(`Failed: ${command.join(" ")}${error ? `\n${error.message}` : ""}`);
  process.exit(status ?? 1);
}

/**
 * What a program prints, or nothing if it cannot be run.
 * @param {string} program
 * @param {string[]} args
 * @returns {string}
 */
export function output(program, ...args) {
  return spawnSync(program, args, { cwd: root, encoding: "utf8" }).stdout?.trim() ?? "";
}

/**
 * Runs npm: the very one that started this script, if one did.
 * @param {string[]} args
 */
export function npm(...args) {
  const cli = process.env.npm_execpath;
  if (cli) run(process.execPath, cli, ...args);
  else run("npm", ...args);
}

/**
 * Runs a program from one of the project's npm packages.
 * @param {string[]} args
 */
export function npx(...args) {
  npm("exec", "--no", "--", ...args);
}
