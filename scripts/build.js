// Builds the npm package (dist/package/), the site (dist/site/) and the single file (dist/unmix.html).
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildCourse, readPage } from "./pages.js";
import { installPackages } from "./setup.js";
import { npx, root } from "./shell.js";
import { buildWasm, generated } from "./wasm.js";

installPackages();
buildWasm();
const { build } = await import("vite");

const publicUrl = process.env.UNMIX_PUBLIC_URL ?? "";
if (publicUrl && !(/^https?:\/\//.test(publicUrl) && URL.canParse(publicUrl))) {
  throw new Error(
    `UNMIX_PUBLIC_URL must be an address such as https://example.org/unmix/; it is ${publicUrl}.`,
  );
}
const define = { UNMIX_PUBLIC_URL: JSON.stringify(publicUrl) };

/**
 * @param {string} entry
 * @param {string} outDir
 * @param {string} fileName
 * @param {"es" | "iife"} format
 * @returns {Promise<string>} The script.
 */
export async function bundle(entry, outDir, fileName, format) {
  const lib = { entry, formats: [format], name: "unmix", fileName: () => fileName };
  const options = { lib, outDir, emptyOutDir: outDir !== generated, target: "es2022" };
  await build({ root, configFile: false, logLevel: "warn", define, build: options });
  return readFileSync(resolve(root, outDir, fileName), "utf8");
}

await bundle("www/api/worker.ts", generated, "worker.js", "iife");
await bundle("www/api/index.ts", "dist/package", "index.js", "es");
npx("tsc", "--project", "www/api");
cpSync(join(generated, "unmix.d.ts"), join(root, "dist/package/types/generated/unmix.d.ts"));

// A classic script, because a sandboxed frame may load modules only from servers that send CORS headers.
const code = await bundle("www/bundle.ts", "dist/site", "unmix.js", "iife");
// A page may include it twice, and an element can be defined only once.
const script = `if (!customElements.get("unmix-lab")) {${code}\n}`.replace(/<(?=\/script|!--)/gi, "\\x3c");
// The byte order mark keeps it UTF-8 on a host page in another encoding.
writeFileSync(join(root, "dist/site/unmix.js"), `\ufeff${script}`);

const page = readPage("index.html");
const pageWith = (/** @type {string} */ tag) => page.replace('<script src="unmix.js"></script>', () => tag);
writeFileSync(join(root, "dist/site/index.html"), pageWith('<script src="unmix.js" data-site></script>'));
writeFileSync(join(root, "dist/unmix.html"), pageWith(`<script data-site>${script}</script>`));
await buildCourse();
console.log("Built dist/package/, dist/site/ and dist/unmix.html.");
