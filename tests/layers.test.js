// Imports run one way, in the order that docs/architecture.md draws.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");

/** The folders under `top` in the drawing, each with its line's number. */
function depths(top) {
  const drawing = read("docs/architecture.md").match(new RegExp(`^${top}/.*\\n((?:  .*\\n)+)`, "m"))[1];
  const lines = drawing.trimEnd().split("\n");
  const folders = (line) =>
    line
      .trim()
      .split(/\s{2,}/)[0]
      .match(/\w+(?=\/)/g) ?? [];
  return new Map(lines.flatMap((line, depth) => folders(line).map((folder) => [folder, depth])));
}

/** The files in those folders, by their paths from `top`. */
function sources(top, ending) {
  return readdirSync(new URL(`../${top}`, import.meta.url), { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.includes("/") && path.endsWith(ending) && !path.startsWith("generated/"));
}

function upwardImports(top, ending, importsOf) {
  const depth = depths(top);
  return sources(top, ending).flatMap((path) => {
    const own = path.split("/")[0];
    assert.ok(depth.has(own), `docs/architecture.md does not list ${top}/${own}/.`);
    return importsOf(path, read(`${top}/${path}`))
      .filter((other) => other !== own && depth.get(other) <= depth.get(own))
      .map((other) => `${path} imports ${other}`);
  });
}

test("a Rust module imports only from those below it", () => {
  const modules = (_, text) => text.match(/(?<=^use crate::)\w+/gm) ?? [];
  assert.deepEqual(upwardImports("src", ".rs", modules), []);
});

test("a folder of the page imports only from those below it, and no lab from another", () => {
  function folders(path, text) {
    const targets = (text.match(/(?<=(from|import) ")\.[^"]+/g) ?? []).map((target) =>
      posix.join(posix.dirname(path), target),
    );
    const labOf = (file) => file.match(/^labs\/(\w+)\//)?.[1];
    for (const target of labOf(path) ? targets.filter(labOf) : [])
      assert.equal(labOf(target), labOf(path), path);
    return targets.map((target) => target.split("/")[0]);
  }
  assert.deepEqual(upwardImports("www", ".ts", folders), []);
});
