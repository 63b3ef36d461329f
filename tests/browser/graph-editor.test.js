// The graph editor, in the lab that builds a world with it.
import assert from "node:assert/strict";
import { link } from "unmix";
import { inAddress, startSuite, untilAddress } from "./harness.js";

const { pageTest } = await startSuite();

const chain = link({
  version: 1,
  data: { kind: "world", rows: 200 },
  method: { name: "cauca", effort: 0.02, restarts: 1 },
});
const editor = (page) => page.locator("unmix-graph-editor");
const node = (page, name) => editor(page).getByRole("button", { name: new RegExp(`^${name}\\b`) });
const edges = ({ data }) => data.graph.map(({ from, to }) => `${from}>${to}`).join(" ");
const untilEdges = (page, expected) => untilAddress(page, edges, expected);

async function centre(page, name) {
  await node(page, name).scrollIntoViewIfNeeded();
  const { x, y, width, height } = await node(page, name).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

pageTest("a mouse drags an edge in, and clicks one out", chain, async (page) => {
  await node(page, "z1").dragTo(node(page, "z3"));
  await untilEdges(page, "z1>z2 z2>z3 z1>z3");
  const [from, to] = [await centre(page, "z1"), await centre(page, "z2")];
  await page.mouse.click((from.x + to.x) / 2, (from.y + to.y) / 2);
  await untilEdges(page, "z2>z3 z1>z3");
  await node(page, "z2").click();
  await node(page, "z1").click();
  await untilEdges(page, "z2>z3 z1>z3 z2>z1");
});

pageTest("the keyboard adds and removes edges, and Escape lets go", chain, async (page) => {
  await node(page, "z2").focus();
  for (const key of ["Enter", "Escape", "ArrowLeft", "Enter", "ArrowLeft", "Space"])
    await page.keyboard.press(key);
  await untilEdges(page, "z1>z2 z2>z3 z1>z3");
  for (const key of ["ArrowLeft", "Space", "Tab", "Enter"]) await page.keyboard.press(key);
  await untilEdges(page, "z1>z2 z1>z3");
  assert.equal(await node(page, "z1").getAttribute("aria-label"), "z1, causes z2, z3");
});

pageTest(
  "a finger drags an edge in, and taps it out",
  chain,
  async (page) => {
    await page.getByRole("button", { name: "Data and method" }).tap();
    await editor(page).scrollIntoViewIfNeeded();
    const [from, to] = [await centre(page, "z1"), await centre(page, "z3")];
    const device = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => device.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", from);
    await touch("touchMove", to);
    // Lifting at speed is a fling, and the browser takes the next tap as stopping it.
    await page.waitForTimeout(200);
    await touch("touchEnd");
    await untilEdges(page, "z1>z2 z2>z3 z1>z3");
    await node(page, "z1").tap();
    await node(page, "z3").tap();
    await untilEdges(page, "z1>z2 z2>z3");
  },
  { hasTouch: true, viewport: { width: 380, height: 800 } },
);

pageTest("a cycle is refused in place", chain, async (page) => {
  await node(page, "z3").dragTo(node(page, "z1"));
  await editor(page).getByText("z3 → z1 → z2 → z3 would be a cycle").waitFor();
  assert.equal(await editor(page).locator(".refused").count(), 3);
  assert.equal(edges(await inAddress(page)), "z1>z2 z2>z3");
  await node(page, "z1").dragTo(node(page, "z3"));
  await untilEdges(page, "z1>z2 z2>z3 z1>z3");
  assert.equal(await editor(page).locator(".refused").count(), 0);
});
