// Installs what a fresh machine with Node and rustup lacks. Each step does nothing when it is done.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { npm, npx, output, root, run, runAside } from "./shell.js";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** @param {string} folder The folder with the lockfile, from the project's root. */
export function installPackages(folder = ".") {
  const changed = (/** @type {string} */ file) =>
    statSync(join(root, folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
    npm("ci", "--include=dev", "--prefix", join(root, folder));
  }
}

export function installWasmTarget() {
  if (!existsSync(output("rustc", "--print", "target-libdir", "--target", WASM_TARGET))) {
    run("rustup", "target", "add", WASM_TARGET);
  }
}

export function installLinters() {
  if (!output("cargo", "clippy", "--version") || !output("cargo", "fmt", "--version")) {
    run("rustup", "component", "add", "clippy", "rustfmt");
  }
}

const SPLITTER_VERSION = "0.2.4";

/** @returns {Promise<{ bindgen: string, splitter: string }>} The programs that finish the WebAssembly. */
export async function installWasmTools() {
  const lockfile = readFileSync(join(root, "Cargo.lock"), "utf8");
  // The program must have the very version of the library.
  const version = `${lockfile.match(/name = "wasm-bindgen"\s+version = "(.+)"/)?.[1]}`;
  return {
    bindgen: await installProgram("wasm-bindgen", "wasm-bindgen-cli", version),
    splitter: await installProgram(
      "wasm-split-cli",
      "wasm_split_cli_support",
      SPLITTER_VERSION,
      "build-binary",
    ),
  };
}

/**
 * @param {string} program
 * @param {string} crate
 * @param {string} version
 * @param {string[]} features
 */
async function installProgram(program, crate, version, ...features) {
  const folder = join(root, "target/tools");
  if (!output("cargo", "install", "--list", "--root", folder).includes(`${crate} v${version}:`)) {
    const options = ["--locked", "--debug", "--bin", program, "--version", version, "--root", folder];
    await runAside("cargo", "install", crate, ...options, ...features.map((name) => `--features=${name}`));
  }
  return join(folder, "bin", program);
}

/** Each browser's programs, with Debian's package first, and what Playwright installs otherwise. */
const BROWSERS = {
  chromium: { programs: ["chromium", "chromium-browser", "google-chrome"], flags: ["--no-shell"] },
  firefox: { programs: ["firefox-esr", "firefox"], flags: [] },
};

/**
 * @param {keyof typeof BROWSERS} name
 * @returns {Promise<string>} The browser's path, for the tests and benchmarks.
 */
export async function installBrowser(name = "chromium") {
  const { programs, flags } = BROWSERS[name];
  const onPath = () => programs.map((program) => output("which", program)).find(Boolean);
  const browser = (await import("playwright-core"))[name];
  const found = process.env[name.toUpperCase()] ?? onPath();
  if (found) return found;
  if (process.getuid?.() === 0 && output("apt-get", "--version")) {
    run("apt-get", "update");
    run("apt-get", "install", "--yes", `${programs[0]}`);
  } else if (!existsSync(browser.executablePath())) {
    npx("playwright-core", "install", ...flags, name);
  }
  return onPath() ?? browser.executablePath();
}
