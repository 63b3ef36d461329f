// Turns the site's HTML sources into pages that need no other file but the script.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { resultsHtml } from "./results/html.js";
import { root } from "./shell.js";

const read = (/** @type {string} */ path) => readFileSync(join(root, path), "utf8");

/**
 * A page with its style sheets and icon inside it.
 * @param {string} path From the project's root, as are the sheets' paths.
 */
export function readPage(path) {
  return read(path)
    .replace(/<link rel="stylesheet" href="(.+?)" \/>/g, (_, sheet) => `<style>${read(sheet)}</style>`)
    .replace(
      /(?<=<link rel="icon" href=").+?(?=")/,
      (icon) => `data:image/svg+xml,${encodeURIComponent(read(icon))}`,
    );
}

/** Writes the course. In its source, a frame names a preset and link options, and here gets their link. */
export async function buildCourse() {
  /** @type {typeof import("../www/api/index.js")} */
  const { link, presets } = await import(pathToFileURL(join(root, "dist/package/index.js")).href);
  let page = readPage("www/site/course.html");
  for (const [attributes, name = "", options = ""] of page.matchAll(
    /data-preset="(.+?)"\s+data-options='(.+?)'/g,
  )) {
    const experiment = presets[name];
    if (!experiment) throw new Error(`The course names a preset that does not exist: ${name}.`);
    const fragment = await link(experiment, { embed: true, ...JSON.parse(options) });
    page = page.replace(attributes, `src="index.html${fragment}"`);
  }
  writeFileSync(join(root, "dist/site/course.html"), page);
}

export function buildResults() {
  const page = readPage("www/site/results.html").replace("<main>", () => `<main>${resultsHtml()}`);
  writeFileSync(join(root, "dist/site/results.html"), page.replace(/\n\s+/g, "\n"));
}

/** The paths of the built site's files, from dist/site/. */
export function siteFiles() {
  const site = join(root, "dist/site");
  const paths = readdirSync(site, { recursive: true, encoding: "utf8" }).sort();
  return paths.filter((path) => statSync(join(site, path)).isFile());
}
