// A fresh project outside the checkout, and what it must be able to do once it has installed the package.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { after } from "node:test";
import { build } from "vite";
import { launch, serve } from "../../scripts/browser.js";
import { root } from "../../scripts/shell.js";

const rows = Array.from({ length: 300 }, (_, row) => {
  const dose = 2 * Math.sin(row * 1.7);
  return `${dose},${dose ** 2 + 0.4 * Math.sin(row * row)}`;
});
export const TABLE = ["dose,response", ...rows].join("\n");
export const VERDICT = "The data favour “dose causes response”.";

const JOB = `import { run } from "unmix";
const data = { kind: "csv", text: ${JSON.stringify(TABLE)} };
const { verdict } = await run({ version: 1, data, method: { name: "cause-effect" } });`;

const TYPED = `import { type Experiment, type Report, run } from "unmix";
const experiment: Experiment = { version: 1, data: { kind: "pair" }, method: { name: "carefl", layers: 2 } };
const report: Report = await run(experiment);
export const cause: string | undefined = report.direction?.cause;
// @ts-expect-error: there is no such method.
await run({ ...experiment, method: { name: "astrology" } });`;

export function freshProject() {
  const folder = mkdtempSync(join(tmpdir(), "unmix-"));
  after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  return folder;
}

/** What a program prints in a folder. It does not learn that it runs under this project's npm. */
export function inFolder(cwd, program, ...args) {
  const isOurs = (name) => /^npm_(config_local_prefix|package|lifecycle|command)/.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs(name)));
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

export function assertRunsInNode(project) {
  writeFileSync(join(project, "job.js"), `${JOB}\nconsole.log(verdict);`);
  assert.equal(inFolder(project, process.execPath, "job.js"), VERDICT);
}

/** Without `skipLibCheck`, so that types which lean on a package that is not installed fail. */
export function assertHasTypes(project) {
  writeFileSync(join(project, "typed.ts"), TYPED);
  const tsc = join(root, "node_modules/.bin/tsc");
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  assert.equal(inFolder(project, tsc, ...options, "typed.ts"), "");
}

/** Vite gets no configuration but the base path. */
export async function assertRunsInVite(project) {
  writeFileSync(join(project, "main.js"), `${JOB}\ndocument.body.innerHTML = \`<p>\${verdict}</p>\`;`);
  writeFileSync(join(project, "index.html"), '<!doctype html><script type="module" src="/main.js"></script>');
  await build({ root: project, base: "./", configFile: false, logLevel: "error" });
  const [server, browser] = await Promise.all([serve(relative(root, join(project, "dist"))), launch()]);
  try {
    const page = await browser.newPage();
    await page.goto(`${server.base}index.html`);
    assert.equal(await page.locator("p").innerText({ timeout: 120_000 }), VERDICT);
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}
