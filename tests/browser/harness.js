// A static server that sends no special headers, and a real Chromium.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { installBrowser } from "../../scripts/setup.js";
import { root } from "../../scripts/shell.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Serves a folder under a sub-path. `/blank` is an empty page. */
export async function serve(folder = "dist") {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    if (pathname === "/blank") return response.setHeader("content-type", "text/html").end("<!doctype html>");
    const path = join(root, folder, pathname.replace("/course/unmix/", "").replace(/\/$/, "/index.html"));
    const body = await readFile(path).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const base = `${origin}/course/unmix/`;
  const close = () => server.close().closeAllConnections();
  return { origin, base, site: `${base}site/`, close };
}

/** With `gpu`, there is a WebGPU adapter: a software one if the machine has no other. Without, none. */
export async function launch({ gpu = false } = {}) {
  const args = gpu ? ["--enable-unsafe-webgpu"] : ["--disable-features=WebGPUService", "--disable-gpu"];
  return chromium.launch({ executablePath: await installBrowser(), args });
}

/** A page whose uncaught errors are collected in `page.errors`. */
export async function openPage(browser, address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.message));
  await page.goto(address);
  return page;
}

/** A blank page with the npm package loaded as `unmix`. */
export async function openPackage(browser, server) {
  const page = await openPage(browser, `${server.origin}/blank`);
  await page.evaluate(async (address) => {
    globalThis.unmix = await import(address);
  }, `${server.base}package/index.js`);
  return page;
}

/** Waits until the lab is in a state, and gives its attributes. */
export async function reach(frame, state, extra = "") {
  const lab = frame.locator(`unmix-lab[data-state="${state}"]${extra}`);
  await lab.waitFor({ timeout: 120_000 });
  return lab.evaluate((element) => ({ ...element.dataset }));
}

/** Waits for a finished run with another digest than `before`'s. */
export function reachNew(frame, before) {
  return reach(frame, "done", `:not([data-digest="${before.digest}"])`);
}

export async function dropFile(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("unmix-lab", "drop", { dataTransfer });
}
