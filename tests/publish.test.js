// The scripts behind the GitHub Pages workflow, against a repository on this machine.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../scripts/shell.js";
import { freshProject, inFolder } from "./install/consumer.js";

test("a release is added beside the earlier ones, which never change", () => {
  const [origin, checkout] = [freshProject(), freshProject()];
  inFolder(origin, "git", "init", "--bare");
  inFolder(checkout, "git", "init");
  inFolder(checkout, "git", "remote", "add", "origin", origin);
  mkdirSync(join(checkout, "site"));
  const publish = (release, content) => {
    for (const file of ["site/index.html", "unmix.html"]) writeFileSync(join(checkout, file), content);
    inFolder(
      checkout,
      join(root, "scripts/archive.sh"),
      join(freshProject(), "pages"),
      "--dist",
      checkout,
      "--release",
      release,
    );
  };
  const read = (file) => inFolder(origin, "git", "show", `gh-pages:${file}`);

  publish("0.9.0", "old");
  publish("0.10.0", "new");
  publish("0.11.0-beta.1", "trial");
  publish("0.9.0", "changed");
  assert.deepEqual(["v0.9.0/index.html", "v0.9.0/unmix.html", "v0.10.0/index.html"].map(read), [
    "old",
    "old",
    "new",
  ]);
  assert.ok(read("index.html").includes('location.replace("v0.10.0/" + location.hash)'));
  assert.equal(read("releases.html").match(/<li>/g).length, 3);
  assert.throws(() => publish("../0.9.0", "changed"), /Usage/);
});
