// Everything that CI checks: formatting, lints, types, and the tests of the crate, package and page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installBrowser, installLinters, installPackages, installWasmTarget } from "./setup.js";
import { npx, root, run } from "./shell.js";

installWasmTarget();
installLinters();
// Neither the build nor the browsers keep every core busy, so the crate is checked beside them.
const crate = spawn(process.execPath, [join(root, "scripts/check-crate.js")], { stdio: "inherit" });
const crateChecked = once(crate, "exit");
process.on("exit", () => crate.kill());

await import("./build.js");
installPackages("bench/peers");
await installBrowser("chromium");
await installBrowser("firefox");
npx("biome", "ci", "--error-on-warnings");
npx("tsc");

const files = readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" });
const tests = files.filter((file) => file.endsWith(".test.js")).map((file) => join("tests", file));
run(process.execPath, "--test", "--test-concurrency=2", "--test-reporter=spec", ...tests);

const [status] = await crateChecked;
if (status !== 0) {
  console.error("The checks of the crate failed. Repeat them alone with: node scripts/check-crate.js");
  process.exit(status ?? 1);
}
