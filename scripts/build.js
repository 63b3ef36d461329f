// Builds the npm package (dist/package/), the site (dist/site/) and the single file (dist/unmix.html).
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installPackages } from "./setup.js";
import { npx, root } from "./shell.js";
import { buildWasm, generated } from "./wasm.js";

installPackages();
buildWasm();
const { build } = await import("vite");

/**
 * @param {string} entry
 * @param {string} outDir
 * @param {string} fileName
 * @param {"es" | "iife"} format
 */
export async function bundle(entry, outDir, fileName, format) {
  const lib = { entry, formats: [format], name: "unmix", fileName: () => fileName };
  const options = { lib, outDir, emptyOutDir: outDir !== generated, target: "es2022" };
  await build({ root, configFile: false, logLevel: "warn", build: options });
}

await bundle("www/api/worker.ts", generated, "worker.js", "iife");
await bundle("www/api/index.ts", "dist/package", "index.js", "es");
npx("tsc", "--project", "www/api");
cpSync(join(generated, "unmix.d.ts"), join(root, "dist/package/types/generated/unmix.d.ts"));

// A classic script, because a sandboxed frame may load modules only from servers that send CORS headers.
await bundle("www/main.ts", "dist/site", "unmix.js", "iife");
const page = readFileSync(join(root, "index.html"), "utf8");
writeFileSync(join(root, "dist/site/index.html"), page);

const script = readFileSync(join(root, "dist/site/unmix.js"), "utf8").replace(/<(?=\/script|!--)/gi, "\\x3c");
const single = page.replace('<script src="unmix.js"></script>', () => `<script>${script}</script>`);
writeFileSync(join(root, "dist/unmix.html"), single);
console.log("Built dist/package/, dist/site/ and dist/unmix.html.");
