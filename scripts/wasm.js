// Compiles the crate to WebAssembly, with its bindings and types, into www/generated/.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { writePacks } from "./packs.js";
import { installWasmTarget, installWasmTools, WASM_TARGET } from "./setup.js";
import { root, run, runAside } from "./shell.js";

export const generated = join(root, "www/generated");

/** LLVM's usual inlining and unrolling make the code a quarter larger, and hardly faster. */
const LEAN = ["-unroll-runtime=false", "-unroll-allow-partial=false", "-inline-threshold=90"];

export async function buildWasm() {
  installWasmTarget();
  const folder = resolve(root, process.env.CARGO_TARGET_DIR || "target");
  const target = ["--target", WASM_TARGET, "--target-dir", folder, "--profile", "wasm"];
  const features = ["--no-default-features", "--features", "js"];
  // The splitter follows the relocations to learn what each part can reach.
  const flags = ["-Clink-arg=--emit-relocs", ...LEAN.map((flag) => `-Cllvm-args=${flag}`)];
  const [{ bindgen, splitter }] = await Promise.all([
    installWasmTools(),
    runAside(
      "cargo",
      "rustc",
      "--locked",
      "--lib",
      "--crate-type=cdylib",
      ...target,
      ...features,
      "--",
      ...flags,
    ),
  ]);

  const compiled = join(folder, WASM_TARGET, "wasm/unmix.wasm");
  const stamp = join(generated, "source.sha256");
  const hash = createHash("sha256").update(readFileSync(compiled)).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;

  const split = join(folder, WASM_TARGET, "wasm/split");
  rmSync(split, { recursive: true, force: true });
  run(splitter, compiled, split, "--out-name", "unmix");
  const options = ["--target", "web", "--omit-default-module-path", "--keep-lld-exports"];
  run(bindgen, join(split, "unmix.wasm"), ...options, "--out-dir", generated);
  writePacks(split, generated);
  writeFileSync(stamp, hash);
}
