// Each lab fetches its own code, and only that.
import assert from "node:assert/strict";
import { test } from "node:test";
import { link, presets, run } from "unmix";
import { alert, openPage, reach, startSuite } from "./harness.js";
import { startHost } from "./hosts.js";

const { server, browser } = await startSuite();
const blank = () => openPage(browser, "about:blank", { serviceWorkers: "block" });
const openPreset = (page, name) =>
  page.locator("unmix-lab").evaluate((lab, name) => lab.openPreset(name), name);

test("the site asks only for its own scripts, and for a lab's only when it opens", async () => {
  // This server would send .wasm as text/plain.
  const careless = await startHost();
  const page = await blank();
  const asked = new Set();
  page.on("request", (request) => {
    const file = request.url().replace(careless.address, "");
    if (!file.startsWith("data:")) asked.add(file.replace(/-\w{8}\.js$/, ""));
  });
  try {
    await page.goto(careless.address + (await link(presets["cause-effect"], { controls: ["run"] })));
    await reach(page, "done");
    assert.deepEqual([...asked].sort(), ["", "unmix.js", "wasm/main"]);

    const { digest } = await run(presets.umni);
    await openPreset(page, "umni");
    await reach(page, "done", `[data-digest="${digest}"]`);
    const labs = ["components", "interventions", "sources", "graph", "tables", "exports"];
    assert.deepEqual(
      labs.filter((part) => asked.has(`wasm/${part}`)),
      ["interventions"],
    );
  } finally {
    await Promise.all([page.close(), careless.close()]);
  }
});

for (const part of ["main", "graph"]) {
  test(`a failed download of the ${part} part is named, and tried again`, async () => {
    const page = await blank();
    try {
      await page.route(`**/wasm/${part}-*`, (route) => route.abort());
      await page.goto(`${server.site}#example=order-flow`);
      await reach(page, "error");
      assert.match(await alert(page), /could not be downloaded/);

      await page.unrouteAll();
      await openPreset(page, "order-flow");
      assert.equal((await reach(page, "done")).digest, (await run(presets["order-flow"])).digest);
      assert.deepEqual(page.errors, []);
    } finally {
      await page.close();
    }
  });
}
