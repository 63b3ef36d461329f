// npm's `prepare`. It builds for `npm pack`, and for a project that installs this one from git or a folder.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { root } from "./shell.js";

const { npm_command: command = "", npm_config_local_prefix: project = root } = process.env;
// The build itself runs `npm ci`, and npm installs a git clone's own packages before it prepares the clone.
const isOwnInstall = /^(ci|install)/.test(command) && realpathSync(project) === realpathSync(root);

if (!isOwnInstall) {
  // `npm pack --dry-run` would make a dry run of the build's `npm ci` too.
  const env = { ...process.env, npm_config_dry_run: "false" };
  // Standard output is left to npm, which prints the tarball's name there.
  const build = spawnSync(process.execPath, ["scripts/build.js"], { cwd: root, env, stdio: [0, 2, 2] });
  process.exit(build.status ?? 1);
}
