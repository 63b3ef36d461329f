// Everything that CI checks: formatting, lints, types, and the tests of the crate, package and page.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installBrowser, installLinters, installPackages, WASM_TARGET } from "./setup.js";
import { npx, root, run } from "./shell.js";

await import("./build.js");
installLinters();
installPackages("bench/peers");
await installBrowser("chromium");
await installBrowser("firefox");

run("cargo", "fmt", "--check");
npx("biome", "ci", "--error-on-warnings");
npx("tsc");
const strict = ["--", "--deny", "warnings"];
run("cargo", "clippy", "--locked", "--all-targets", ...strict);
run(
  "cargo",
  "clippy",
  "--locked",
  "--target",
  WASM_TARGET,
  "--no-default-features",
  "--features",
  "js",
  ...strict,
);
process.env.RUSTDOCFLAGS = "--deny warnings";
run("cargo", "doc", "--locked", "--no-deps");
run("cargo", "test", "--locked");

const files = readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" });
const tests = files.filter((file) => file.endsWith(".test.js")).map((file) => join("tests", file));
run(process.execPath, "--test", "--test-concurrency=1", "--test-reporter=spec", ...tests);
