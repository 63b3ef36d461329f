// One release gives the same numbers everywhere, and its links keep their meaning.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { presets, readLink, Session } from "unmix";
import { installBrowser } from "../../scripts/setup.js";
import { launch } from "./harness.js";
import { startHost } from "./hosts.js";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
/** A small experiment for each method and each generator. Add to the file; never edit it. */
const fixtures = JSON.parse(read("tests/fixtures/methods-v1.json"));
const digests = [];

test("version 1 links keep their settings and their data", async () => {
  for (const { link, experiment: expected, data } of fixtures) {
    const { experiment } = await readLink(link);
    // A later option may be added, with a default that changes nothing.
    assert.deepEqual(experiment, {
      ...expected,
      data: { ...experiment.data, ...expected.data },
      method: { ...experiment.method, ...expected.method },
    });
    const session = await Session.start(experiment, { workers: 1 });
    while (!(await session.advance({ milliseconds: 1000 })).done);
    const table = await (await session.export("data.csv")).text();
    assert.equal(createHash("sha256").update(table).digest("hex"), data, experiment.data.kind);
    digests.push((await session.report()).digest);
    await session.close();
  }
});

test("every method has a preset and a fixture, and every generator a fixture", async () => {
  const { $defs } = JSON.parse(read("docs/experiment.schema.json"));
  const tags = (type, tag) => $defs[type].oneOf.map(({ properties }) => properties[tag].const);
  const missing = (all, found) => all.filter((one) => !found.includes(one));
  const [methods, kinds] = [tags("Method", "name"), tags("Data", "kind")];
  const experiments = fixtures.map(({ experiment }) => experiment);
  for (const list of [experiments, Object.values(presets)]) {
    assert.deepEqual(
      missing(
        methods,
        list.map(({ method }) => method.name),
      ),
      [],
    );
  }
  assert.deepEqual(
    missing(
      kinds,
      experiments.map(({ data }) => data.kind),
    ),
    ["table", "csv", "drawn"],
  );
});

/** Playwright cannot drive Debian's Firefox, so the page posts what it finds to its own server. */
const PAGE = `<script type="module">
  const post = (found) => fetch("/", { method: "POST", body: JSON.stringify(found) });
  try {
    const { readLink, run } = await import("/package.js");
    const digests = [];
    for (const link of ${JSON.stringify(fixtures.map(({ link }) => link))}) {
      digests.push((await run((await readLink(link)).experiment, { workers: 2 })).digest);
    }
    document.querySelector("unmix-lab").hidden = false;
    addEventListener("result", ({ detail }) => post([...digests, detail.digest]));
  } catch (error) {
    post(String(error));
  }
</script><script src="unmix.js"></script><unmix-lab link="${fixtures[0].link}" hidden></unmix-lab>`;

async function chromium(address) {
  const browser = await launch();
  await (await browser.newPage()).goto(address);
  return { stop: () => browser.close() };
}

async function firefox(address) {
  const profile = mkdtempSync(join(tmpdir(), "unmix-firefox-"));
  // With no name look-ups and no proxy, it reaches only the test's server.
  const preferences = {
    "network.dns.disabled": true,
    "network.proxy.type": 0,
    "browser.aboutwelcome.enabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
  };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(join(profile, "user.js"), lines.join("\n"));
  const options = ["--headless", "--no-remote", "--profile", profile, address];
  const child = spawn(await installBrowser("firefox"), options, {
    stdio: "ignore",
    env: { ...process.env, HOME: profile },
  });
  const exit = once(child, "exit");
  async function stop() {
    child.kill();
    await exit;
    rmSync(profile, { recursive: true, maxRetries: 10 });
  }
  return { stop, exit };
}

for (const open of [chromium, firefox]) {
  test(`${open.name} gives Node's digest for every method`, { timeout: 300_000 }, async (context) => {
    let onPost;
    const posted = new Promise((resolve) => (onPost = resolve));
    const host = await startHost({
      pages: { "/index.html": PAGE, "/package.js": read("dist/package/index.js") },
      onPost,
    });
    context.after(host.close);
    const { stop, exit } = await open(host.address);
    context.after(stop);
    const found = await Promise.race([posted, ...(exit ? [exit.then(() => '"The browser quit."')] : [])]);
    assert.deepEqual(JSON.parse(found), [...digests, digests[0]]);
  });
}

test("the wasm has no relaxed SIMD, which Safari rejects", async () => {
  const wasm = readFileSync(new URL("../../www/generated/unmix_bg.wasm", import.meta.url));
  // The linker lists every feature that any function uses.
  const [features] = WebAssembly.Module.customSections(await WebAssembly.compile(wasm), "target_features");
  assert.deepEqual(
    Buffer.from(features)
      .toString()
      .match(/[a-z-]*simd\d*/g),
    ["simd128"],
  );
});
