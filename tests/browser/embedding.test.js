// <unmix-lab> and frames on other people's pages.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { link, presets, run } from "unmix";
import { alert, button, openPage, reach, startSuite, until } from "./harness.js";
import { siteFile, startHost } from "./hosts.js";

const { server, browser } = await startSuite();
const host = await startHost();
after(host.close);

const SCRIPT = `<script src="${server.site}unmix.js"></script>`;
const GAP = '<div style="height: 3000px"></div>';
const { digest } = await run(presets["cause-effect"]);
const endless = { ...presets.realnvp, method: { name: "realnvp", steps: 20_000 } };

/** Runs a check on a page of another origin than Unmix's. */
function hostTest(name, body, check) {
  test(name, async () => {
    host.pages["/lesson.html"] = `<!doctype html>${await body}`;
    const page = await openPage(browser, `${host.address}lesson.html#section`);
    await check(page).finally(() => page.close());
    assert.deepEqual(page.errors, []);
  });
}

const shown = (scope, kind) =>
  scope
    .locator(`[data-${kind}]:visible`)
    .evaluateAll((parts, kind) => [...new Set(parts.map((part) => part.dataset[kind]))].sort(), kind);
const stepsOf = (scope) => scope.getByLabel("Training progress").evaluate(({ value }) => value);

hostTest(
  "two labs and two copies of the script share a page, and leave it alone",
  `<style>body { text-transform: uppercase } button, p { display: none }</style>${SCRIPT}${SCRIPT}
  <unmix-lab id="a" preset="cause-effect" controls="rows noise" panels="verdict" heading="<b>One</b>" theme="dark"></unmix-lab>
  <unmix-lab id="b" preset="straight-line" controls="run" panels="observed" autorun="false"></unmix-lab>`,
  async (page) => {
    const [a, b] = [page.locator("#a"), page.locator("#b")];
    const history = await page.evaluate(() => history.length);
    await reach(page, "done", `#a[data-digest="${digest}"]`);
    assert.deepEqual([await shown(a, "control"), await shown(a, "panel")], [["noise", "rows"], ["verdict"]]);
    assert.equal(await a.getByRole("heading").innerText(), "<b>One</b>");
    assert.equal(await a.locator(".sentence").innerText(), "The data favour “x causes y”.");
    assert.equal(await a.evaluate((lab) => getComputedStyle(lab).colorScheme), "dark");

    await reach(page, "idle", "#b");
    await button(b, "Run").click();
    await a.getByLabel("Noise", { exact: true }).press("ArrowRight");
    await reach(page, "done", "#b");
    await reach(page, "done", `#a:not([data-digest="${digest}"])`);
    assert.deepEqual(await shown(a, "control"), ["noise", "rows"]);
    const traces = await page.evaluate(() => [location.hash, history.length, document.title]);
    assert.deepEqual(traces, ["#section", history, ""]);
    assert.ok((await a.evaluate((lab) => lab.address)).startsWith(`${server.site}#v1.`));
  },
);

hostTest(
  "a lab has methods and events, follows its attributes, and survives a move",
  `${SCRIPT}<unmix-lab preset="cause-effect" autorun="false"></unmix-lab><main></main>`,
  async (page) => {
    const lab = page.locator("unmix-lab");
    const runs = (lab) =>
      new Promise((done) => {
        document.addEventListener("result", ({ detail }) => done(detail.digest), { once: true });
        lab.run();
      });
    assert.equal(await lab.evaluate(runs), digest);
    await lab.evaluate((lab) => lab.step());
    await reach(page, "paused");
    await until(page, async () => (await stepsOf(page)) > 0, true);
    const steps = await stepsOf(page);
    await lab.evaluate((lab) => {
      document.querySelector("main").append(lab);
      lab.setAttribute("panels", "models");
    });
    await until(page, () => shown(page, "panel"), ["models"]);
    assert.equal(await stepsOf(page), steps);
    assert.equal(await lab.evaluate(runs), digest);

    await lab.evaluate(async (lab) => {
      lab.remove();
      await new Promise((resume) => setTimeout(resume, 20));
      document.body.append(lab);
    });
    assert.equal(await lab.evaluate(runs), digest);
    for (const [name, value, message] of [
      ["theme", "pink", /theme: unknown variant `pink`/],
      ["preset", "nothing", /no example called “nothing”/],
    ]) {
      await lab.evaluate((lab, [name, value]) => lab.setAttribute(name, value), [name, value]);
      await page.getByRole("alert").getByText(message).waitFor();
    }
  },
);

hostTest(
  "a lab starts when it is seen, and pauses when it is not",
  link(endless).then((link) => `${SCRIPT}${GAP}<unmix-lab link="${link}" panels=""></unmix-lab>`),
  async (page) => {
    await page.getByText("Loading…").waitFor();
    await page.waitForTimeout(200);
    assert.equal(page.workers().length, 0);
    for (let round = 0; round < 2; round++) {
      await page.evaluate(() => scrollTo(0, 4000));
      await reach(page, "running");
      await page.evaluate(() => scrollTo(0, 0));
      await reach(page, "paused");
    }
  },
);

hostTest(
  "a sandboxed frame of another origin obeys reveal.js, and stays out of the history",
  link(endless, { embed: true, panels: [] }).then(
    (link) =>
      `<iframe sandbox="allow-scripts" src="${server.site}${link}" width="800" height="600"></iframe>`,
  ),
  async (page) => {
    const frame = page.frameLocator("iframe");
    const tell = (message) => page.evaluate((message) => frames[0].postMessage(message, "*"), message);
    const history = await page.evaluate(() => history.length);
    await reach(frame, "running");
    await tell("slide:stop");
    await reach(frame, "paused");
    await tell("slide:start");
    await reach(frame, "running");
    await button(frame, "Data and method").click();
    await frame.getByLabel("Method", { exact: true }).selectOption("cause-effect");
    await reach(frame, "done");
    assert.equal(await page.evaluate(() => history.length), history);
  },
);

/** One preset of each kind of truth, and the words that would betray it. */
const EXERCISES = [
  ["cause-effect", /Right:|In truth/],
  ["collider", /true graph|SHD|recall/i],
  ["lfoica-measurement-error", /true graph|RMSE/i],
  ["lfoica", /true direction/i],
  ["umni", /The truth\n|against true|Wrong targets\n/],
  ["cauca-untargeted-child", /True latents|MCC/],
];

hostTest(
  "an exercise hides the truth in every lab until it is revealed",
  `${SCRIPT}<unmix-lab preset="cause-effect" exercise></unmix-lab>`,
  async (page) => {
    const lab = page.locator("unmix-lab");
    const text = () => page.locator(".stage").innerText();
    const telling = async () =>
      (await shown(page.locator(".world"), "control")).filter(
        (id) => !/^(rows|noise|sensor-noise)$/.test(id),
      );
    for (const [preset, truth] of EXERCISES) {
      // The truth is drawn from the first step on, so the slow fits need not finish.
      const isQuick = ["cause-effect", "collider"].includes(preset);
      await lab.evaluate(
        (lab, [preset, isQuick]) => {
          lab.setAttribute("autorun", isQuick);
          lab.setAttribute("preset", preset);
          return lab.open();
        },
        [preset, isQuick],
      );
      await reach(page, isQuick ? "done" : "idle");
      await button(page, "Reveal the truth").click();
      await until(page, async () => truth.test(await text()), true);
      assert.ok((await shown(page, "panel")).includes("lesson"), preset);
      assert.notDeepEqual(await telling(), [], preset);

      await button(page, "Hide the truth").click();
      await until(page, async () => (await text()).match(truth)?.[0], undefined);
      assert.equal(await page.locator("[data-outcome]:visible, .lesson:visible").count(), 0, preset);
      assert.deepEqual(await telling(), [], preset);
      assert.equal(await lab.evaluate((lab) => lab.report?.score), undefined);
    }
  },
);

test("every documented id is still given to a control or a panel", () => {
  const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  const files = readdirSync(new URL("../../www", import.meta.url), { recursive: true });
  const source = files
    .filter((file) => /^(labs|ui|desk|frame|tables|trust|sweep)\W.*\.ts$/.test(file))
    .map((file) => read(`www/${file}`))
    .join("");
  const rows = read("docs/embedding.md")
    .match(/### Ids(.*?)###/s)[1]
    .match(/^\|.*/gm);
  const ids = rows.join().match(/(?<=`)[a-z-]+(?=`)/g);
  assert.ok(ids.length > 100);
  // As an attribute, as a control's last argument, or as a panel's first.
  const isGiven = (id) =>
    new RegExp(`data-(control|panel)="${id}"|,\\s+"${id}",?\\s*\\)|panel\\(\\s*"${id}"`).test(source);
  assert.deepEqual(
    ids.filter((id) => !isGiven(id)),
    [],
  );
});

const POLICY = {
  script: "script-src 'self' 'wasm-unsafe-eval'",
  worker: "worker-src data:",
  style: "style-src 'unsafe-inline'",
};

async function underPolicy(directives, check) {
  const policy = ["default-src 'none'", ...Object.values(directives)].join("; ");
  const pages = { "/lesson.html": '<script src="unmix.js"></script><unmix-lab></unmix-lab>' };
  const strict = await startHost({ pages, headers: { "content-security-policy": policy } });
  const page = await openPage(browser, "about:blank");
  const violations = [];
  page.on("console", (message) => /Security Policy/.test(message.text()) && violations.push(message.text()));
  try {
    await page.goto(`${strict.address}lesson.html`);
    await check(page, violations);
  } finally {
    await Promise.all([page.close(), strict.close()]);
  }
}

test("the documented policy is enough, and each part of it is needed", async () => {
  await underPolicy(POLICY, async (page, violations) => {
    assert.equal((await reach(page, "done")).digest, digest);
    await button(page, "Share").click();
    await Promise.all([page.waitForEvent("download"), button(page, "Download this demo").click()]);
    assert.deepEqual(violations, []);
  });
  await underPolicy({ ...POLICY, script: "script-src 'self'" }, async (page) =>
    assert.match(await alert(page), /must allow script-src 'wasm-unsafe-eval'/),
  );
  await underPolicy({ ...POLICY, worker: "" }, async (page) =>
    assert.match(await alert(page), /must allow worker-src data:/),
  );
  await underPolicy({ ...POLICY, style: "" }, (page, violations) =>
    until(page, () => violations.length > 0, true),
  );
});

test("the site works offline after one visit, and never serves an old release", async () => {
  // The server lets browsers keep its files for a day.
  const site = await startHost({ headers: { "cache-control": "max-age=86400" } });
  const page = await openPage(browser, site.address);
  const kept = () => page.evaluate(async () => (await caches.keys()).map((name) => name.split(" ").at(-1)));
  const release = () => page.evaluate(() => globalThis.release);
  try {
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const [hash] = await kept();
    site.pages["/unmix.js"] = `${await siteFile("/unmix.js")};globalThis.release = "next"`;
    site.pages["/unmix-offline.js"] = (await siteFile("/unmix-offline.js")).replace(hash, "next");
    await page.goto(`${site.address}?again`);
    assert.equal(await release(), "next");
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await until(page, kept, ["next"]);

    site.close();
    await page.goto(`${site.address}?offline`);
    assert.deepEqual([(await reach(page, "done")).digest, await release()], [digest, "next"]);
  } finally {
    await Promise.all([page.close(), site.close()]);
  }
});
