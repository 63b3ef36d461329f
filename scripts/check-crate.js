// The crate's formatting, lints, documentation and tests.
import { WASM_TARGET } from "./setup.js";
import { run } from "./shell.js";

run("cargo", "fmt", "--check");
run("cargo", "test", "--locked");
const strict = ["--", "--deny", "warnings"];
run("cargo", "clippy", "--locked", "--all-targets", ...strict);
const forWasm = ["--target", WASM_TARGET, "--no-default-features", "--features", "js"];
run("cargo", "clippy", "--locked", ...forWasm, ...strict);
process.env.RUSTDOCFLAGS = "--deny warnings";
run("cargo", "doc", "--locked", "--no-deps");
