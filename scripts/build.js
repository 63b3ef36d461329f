// Builds the npm package (dist/package/), the site (dist/site/) and the single file (dist/unmix.html).
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { packScript } from "../www/share/pack-script.js";
import { buildCourse, buildResults, readPage, siteFiles } from "./pages.js";
import { installPackages } from "./setup.js";
import { npx, root } from "./shell.js";
import { buildWasm, generated } from "./wasm.js";

installPackages();
await buildWasm();
const { build, defaultClientConditions } = await import("vite");
const SITE = "dist/site";

const publicUrl = process.env.UNMIX_PUBLIC_URL ?? "";
if (publicUrl && !(/^https?:\/\//.test(publicUrl) && URL.canParse(publicUrl))) {
  throw new Error(
    `UNMIX_PUBLIC_URL must be an address such as https://example.org/unmix/; it is ${publicUrl}.`,
  );
}

/**
 * @param {string} entry
 * @param {string} outDir
 * @param {string} fileName
 * @param {"es" | "iife"} format
 * @param {Record<string, unknown>} constants Values for the names that the code declares.
 * @returns {Promise<string>} The script.
 */
export async function bundle(entry, outDir, fileName, format, constants = {}) {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
  );
  const lib = { entry, formats: [format], name: "unmix", fileName: () => fileName };
  const options = { lib, outDir, emptyOutDir: outDir !== generated, target: "es2022" };
  const resolution = { conditions: [...(outDir === SITE ? ["site"] : []), ...defaultClientConditions] };
  await build({ root, configFile: false, logLevel: "warn", define, resolve: resolution, build: options });
  return readFileSync(resolve(root, outDir, fileName), "utf8");
}

/** The files in dist/site/, and a hash of them all. */
function listSite() {
  const files = siteFiles();
  const hash = files.reduce(
    (hash, path) => hash.update(readFileSync(join(root, SITE, path))),
    createHash("sha256"),
  );
  return { files: files.map((path) => path.replaceAll("\\", "/")), hash: hash.digest("hex").slice(0, 16) };
}

await bundle("www/api/worker.ts", generated, "worker.js", "iife");
await bundle("www/api/index.ts", "dist/package", "index.js", "es");
npx("tsc", "--project", "www/api");
// The bindings mention Symbol.dispose, which a user's compiler target may lack.
const types = `/// <reference lib="esnext.disposable" />\n${readFileSync(join(generated, "unmix.d.ts"), "utf8")}`;
mkdirSync(join(root, "dist/package/types/generated"), { recursive: true });
writeFileSync(join(root, "dist/package/types/generated/unmix.d.ts"), types);

// A classic script, because a sandboxed frame may load modules only from servers that send CORS headers.
const page = readPage("index.html");
/** @type {[string, string][]} */
const packs = Object.entries(JSON.parse(readFileSync(join(generated, "packs.json"), "utf8")));
const constants = { UNMIX_PUBLIC_URL: publicUrl, UNMIX_PAGE: page, UNMIX_PACKS: packs.map(([name]) => name) };
const code = await bundle("www/bundle.ts", SITE, "unmix.js", "iife", constants);
// "Download this demo" reads this function's source. A page may include it twice, but it can run only once.
const wrapped = `(function unmixBundle() {if (customElements.get("unmix-lab")) return;${code}\n})()`;
const script = wrapped.replace(/<(?=\/script|!--)/gi, "\\x3c");
// The byte order mark keeps it UTF-8 on a host page in another encoding.
writeFileSync(join(root, SITE, "unmix.js"), `\ufeff${script}`);
mkdirSync(join(root, SITE, "wasm"));
for (const [name, pack] of packs) writeFileSync(join(root, SITE, `wasm/${name}.js`), packScript(name, pack));

const pageWith = (/** @type {string} */ tag) => page.replace('<script src="unmix.js"></script>', () => tag);
const preload = `<link rel="preload" as="script" href="wasm/${packs[0]?.[0]}.js" />`;
writeFileSync(
  join(root, SITE, "index.html"),
  pageWith(`${preload}<script src="unmix.js" data-site></script>`),
);
const inlinePacks = packs.map(([name, pack]) => `<script>${packScript(name, pack)}</script>`).join("");
writeFileSync(join(root, "dist/unmix.html"), pageWith(`${inlinePacks}<script data-site>${script}</script>`));
await buildCourse();
buildResults();

// Last, because it lists the site's other files.
await bundle("www/offline/worker.ts", generated, "unmix-offline.js", "iife", { UNMIX_SITE: listSite() });
cpSync(join(generated, "unmix-offline.js"), join(root, "dist/site/unmix-offline.js"));
console.log("Built dist/package/, dist/site/ and dist/unmix.html.");
