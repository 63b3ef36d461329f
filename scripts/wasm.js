// Compiles the crate to WebAssembly, with its bindings and types, into www/generated/.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { installWasmBindgen, installWasmTarget, WASM_TARGET } from "./setup.js";
import { npx, root, run } from "./shell.js";

export const generated = join(root, "www/generated");

export function buildWasm() {
  installWasmTarget();
  const folder = resolve(root, process.env.CARGO_TARGET_DIR || "target");
  const target = ["--target", WASM_TARGET, "--target-dir", folder, "--profile", "wasm"];
  const features = ["--no-default-features", "--features", "js"];
  run("cargo", "rustc", "--locked", "--lib", "--crate-type", "cdylib", ...target, ...features);

  const compiled = join(folder, WASM_TARGET, "wasm/unmix.wasm");
  const stamp = join(generated, "source.sha256");
  const hash = createHash("sha256").update(readFileSync(compiled)).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;

  run(
    installWasmBindgen(),
    compiled,
    "--target",
    "web",
    "--omit-default-module-path",
    "--out-dir",
    generated,
  );
  const wasm = join(generated, "unmix_bg.wasm");
  npx("wasm-opt", "-O2", "--strip-debug", wasm, "-o", wasm);
  // Inside a script, the module needs no CORS header, MIME type or help from a bundler.
  writeFileSync(
    join(generated, "wasm.base64"),
    gzipSync(readFileSync(wasm), { level: 9 }).toString("base64"),
  );
  writeFileSync(stamp, hash);
}
