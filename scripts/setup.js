// Installs what a fresh machine with Node and rustup lacks. Each step does nothing when it is done.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { npm, npx, output, root, run } from "./shell.js";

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

/** @returns {string} The wasm-bindgen program, at the very version of the library in Cargo.lock. */
export function installWasmBindgen() {
  const lockfile = readFileSync(join(root, "Cargo.lock"), "utf8");
  const version = `${lockfile.match(/name = "wasm-bindgen"\s+version = "(.+)"/)?.[1]}`;
  const folder = join(root, "target/tools");
  const local = join(folder, "bin/wasm-bindgen");
  const found = ["wasm-bindgen", local].find(
    (path) => output(path, "--version") === `wasm-bindgen ${version}`,
  );
  if (found) return found;
  const options = ["--locked", "--debug", "--bin", "wasm-bindgen", "--version", version, "--root", folder];
  run("cargo", "install", "wasm-bindgen-cli", ...options);
  return local;
}

/** @returns {Promise<string>} The path of a Chromium, for the tests and benchmarks. */
export async function installBrowser() {
  const onPath = () =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => output("which", name)).find(Boolean);
  const { chromium } = await import("playwright-core");
  const found = process.env.CHROMIUM ?? onPath();
  if (found) return found;
  if (process.getuid?.() === 0 && output("apt-get", "--version")) {
    run("apt-get", "update");
    run("apt-get", "install", "--yes", "chromium");
  } else if (!existsSync(chromium.executablePath())) {
    npx("playwright-core", "install", "--no-shell", "chromium");
  }
  return onPath() ?? chromium.executablePath();
}
