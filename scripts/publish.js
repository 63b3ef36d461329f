// Adds the built site to a folder of published releases: `node scripts/publish.js FOLDER`.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { root } from "./shell.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dist: { type: "string", default: join(root, "dist") },
    release: {
      type: "string",
      default: JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version,
    },
  },
});
const [pages] = positionals;
if (!pages || !/^\d+\.\d+\.\d+(-[\w.]+)?$/.test(values.release)) {
  console.error("Usage: node scripts/publish.js FOLDER [--release 1.2.3] [--dist FOLDER]");
  process.exit(1);
}

const folder = resolve(pages, `v${values.release}`);
if (existsSync(folder)) {
  // Course pages point at it, and must show the same next term.
  console.warn(`v${values.release} is already published, and stays as it is.`);
} else {
  cpSync(join(values.dist, "site"), folder, { recursive: true });
  cpSync(join(values.dist, "unmix.html"), join(folder, "unmix.html"));
  console.log(`Added v${values.release}.`);
}

const releases = readdirSync(pages)
  .filter((name) => /^v\d+\.\d+\.\d+/.test(name))
  .sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
const latest = releases.find((name) => !name.includes("-")) ?? releases[0];
const links = releases.map((name) => `<li><a href="${name}/">${name}</a></li>`).join("");
const head = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">`;
const list = `<title>Releases of Unmix</title><main><h1>Releases of Unmix</h1><ul>${links}</ul></main>\n`;
writeFileSync(join(pages, "releases.html"), head + list);
// A refresh header would drop the fragment, which holds the experiment.
const forward = `<script>location.replace("${latest}/" + location.hash)</script>`;
writeFileSync(join(pages, "index.html"), head + forward + list);
