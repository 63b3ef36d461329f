// Installs the last commit from its git URL. That compiles everything, so `npm test` leaves it out.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { output, root } from "../../scripts/shell.js";
import {
  assertHasTypes,
  assertRunsInNode,
  assertRunsInVite,
  freshProject,
  inFolder,
  TABLE,
  VERDICT,
} from "./consumer.js";

const [repository, commit] = [
  pathToFileURL(root).href.replace(/\/$/, ""),
  output("git", "rev-parse", "HEAD"),
];

test("npm builds the package from a git URL", async () => {
  const project = freshProject();
  inFolder(project, "npm", "install", `git+${repository}#${commit}`);
  assertRunsInNode(project);
  assertHasTypes(project);
  await assertRunsInVite(project);
});

test("cargo installs the command from a git URL", () => {
  const project = freshProject();
  const source = ["--git", repository, "--rev", commit];
  // Optimising would take most of the time, and tell nothing about installing.
  const unoptimised = ["--debug", "--config", "profile.dev.package.unmix.opt-level=0"];
  inFolder(project, "cargo", "install", "--locked", ...source, ...unoptimised, "--root", project);
  writeFileSync(join(project, "table.csv"), TABLE);
  const summary = inFolder(project, join(project, "bin/unmix"), "fit", "cause-effect", "table.csv");
  assert.ok(summary.includes(VERDICT), summary);
});
