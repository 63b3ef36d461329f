// The package as `npm pack` ships it, and when its `prepare` script builds.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { assertHasTypes, assertRunsInNode, assertRunsInVite, freshProject, inFolder } from "./consumer.js";

const OFFLINE = ["--offline", "--no-audit", "--no-fund"];
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

// Packing a copy without scripts keeps any version of npm from rebuilding dist/ under the other tests.
const [project, built] = [freshProject(), freshProject()];
cpSync(join(root, "dist"), join(built, "dist"), { recursive: true });
writeFileSync(join(built, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
inFolder(project, "npm", "install", ...OFFLINE, join(built, inFolder(built, "npm", "pack")));

test("the tarball runs in Node", () => assertRunsInNode(project));
test("the tarball has types that stand alone", () => assertHasTypes(project));
test("the tarball runs in a fresh Vite app", () => assertRunsInVite(project));

test("prepare is the only install script, and builds for npm pack but not for npm install", () => {
  assert.deepEqual(
    Object.keys(manifest.scripts).filter((name) => /^(pre|post|install$)/.test(name)),
    ["prepare"],
  );
  const checkout = freshProject();
  cpSync(join(root, "scripts"), join(checkout, "scripts"), { recursive: true });
  writeFileSync(join(checkout, "package.json"), JSON.stringify({ ...manifest, devDependencies: {} }));
  const countingBuild = `import { appendFileSync } from "node:fs";
    appendFileSync("builds", "+");
    console.log("Built.");`;
  writeFileSync(join(checkout, "scripts/build.js"), countingBuild);

  inFolder(checkout, "npm", "install", ...OFFLINE);
  inFolder(checkout, "npm", "ci", ...OFFLINE);
  assert.equal(JSON.parse(inFolder(checkout, "npm", "pack", "--json"))[0].name, "unmix");
  assert.equal(readFileSync(join(checkout, "builds"), "utf8"), "+");
});
