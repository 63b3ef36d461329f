// Users' tables in every lab of the page.
import assert from "node:assert/strict";
import { link, presets, run } from "unmix";
import { AWKWARD, study } from "../study.js";
import {
  alert,
  assertFitsAndIsAccessible,
  button,
  dropFile,
  inAddress,
  openPage,
  reach,
  reachNew,
  startSuite,
  until,
  untilAddress,
} from "./harness.js";

const { browser, pageTest } = await startSuite();

const column = (page, name) => page.getByRole("checkbox", { name, exact: true });
const paused = (experiment) => link(experiment, { autorun: false });
const quickCauca = { ...presets.cauca, method: { name: "cauca", effort: 0.02, restarts: 1 } };

async function paste(page, text) {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, text);
}

for (const experiment of [
  presets["cause-effect"],
  quickCauca,
  presets.umni,
  presets.lfoica,
  presets["order-flow"],
]) {
  const { name } = experiment.method;
  pageTest(
    `${name} fits a pasted table, sends nothing, and keeps its names as text`,
    paused(experiment),
    async (page) => {
      await reach(page, "idle", "[data-backend]");
      const requests = [];
      page.context().on("request", (request) => requests.push(request.url()));
      const text = study().replaceAll(",", "\t");
      await paste(page, text);
      await column(page, "1").waitFor();
      if (name !== "cause-effect") await column(page, "1").click();
      if (name === "cauca") {
        for (const [at, label] of AWKWARD.slice(0, 3).entries()) {
          await button(
            page.getByRole("group", { name: `Targets in environment ${label}` }),
            `z${at + 1}`,
          ).click();
        }
        await untilAddress(
          page,
          ({ method }) => Object.values(method.interventions).flatMap(({ targets }) => targets).length,
          3,
        );
      }
      await untilAddress(page, ({ data }) => data.select, name === "cause-effect" ? [0, 1] : [0, 1, 2]);
      const linked = await inAddress(page);
      assert.deepEqual(linked.data.environment, { column: 4, observational: "control" });
      const { digest } = await run({ ...linked, data: { ...linked.data, text } });
      await reach(page, "done", `[data-digest="${digest}"]`);
      const drawn = await page.locator(".stage svg, .stage table").allTextContents();
      assert.match(drawn.join(), /__proto__/);
      assert.equal(await page.locator("img").count(), 0);
      assert.deepEqual(
        requests.filter((url) => !url.startsWith("data:")),
        [],
      );
    },
  );
}

pageTest(
  "the preview names what is wrong with each column before any fit",
  paused(presets["order-flow"]),
  async (page) => {
    await reach(page, "idle", "[data-backend]");
    const row = (_, id) => {
      const [rain, soil] = [Math.sin(id), Math.sin(id * id)];
      return [id, rain, soil, (rain + soil).toFixed(6), 7, id % 2, "north", id < 5 ? "NA" : Math.cos(id)];
    };
    await dropFile(
      page,
      "field.csv",
      `id,rain,soil,total,batch,wet,site,yield\n${Array.from({ length: 200 }, row).join("\n")}`,
    );
    const checks = page.getByRole("list", { name: "Checks" });
    await checks.getByText('"rain", "soil", "total" are linear functions').waitFor();
    assert.match(await checks.innerText(), /Dropped 5 of 200 rows.*"yield".*"wet" has only 2/s);
    assert.match(await alert(page), /"rain", "soil", "total"/);
    const cards = page.getByRole("list", { name: "Columns" });
    assert.match(
      await cards.innerText(),
      /id.*counts the rows.*batch.*constant.*wet.*only 2.*site.*text.*5 missing/s,
    );
    assert.equal(await cards.getByRole("img").count(), 8);
    await assertFitsAndIsAccessible(page);

    await column(page, "batch").click();
    await checks.getByText('"batch" is 7 in all').waitFor();
    for (const name of ["batch", "total"]) await column(page, name).press("Space");
    await reach(page, "done");
    await until(page, () => checks.getByText("Problem.").count(), 0);
  },
  { viewport: { width: 380, height: 800 }, colorScheme: "dark" },
);

pageTest("an example table is credited, and its link needs no file", "", async (page) => {
  const first = await reach(page, "done");
  await button(page, "Palmer penguins").click();
  const { digest } = await reachNew(page, first);
  await page.getByRole("link", { name: "CC0 1.0" }).waitFor();
  await page.reload();
  assert.equal((await reach(page, "done")).digest, digest);
});

pageTest("a shared link says that the table is not in it, until the user puts it in", "", async (page) => {
  const first = await reach(page, "done");
  await dropFile(page, "trial.csv", study(200));
  const { digest } = await reachNew(page, first);
  await button(page, "Share").click();
  await page.getByText("The table is not in the link.").waitFor();
  const box = page.getByLabel("Link to this experiment");
  await page.getByLabel("Put the table into the link").check();
  await until(page, async () => (await box.inputValue()).length > 2000, true);
  assert.equal((await inAddress(page)).data.text, undefined);

  const other = await openPage(browser, await box.inputValue());
  assert.equal((await reach(other, "done")).digest, digest);
  await column(other, "1").click();
  const changed = await reachNew(other, { digest });
  await other.reload();
  assert.equal((await reach(other, "done")).digest, changed.digest);
  await other.close();

  await dropFile(page, "large.csv", study(9000));
  await page.getByText("The table is not in the link.").waitFor();
  await page.getByLabel("Put the table into the link").check();
  await page.getByText("does not fit into a link").waitFor();
});
