// For tests and benchmarks: a static server that sends no special headers, and a real Chromium.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { installBrowser } from "./setup.js";
import { root } from "./shell.js";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Serves a folder under a sub-path. `/blank` is an empty page. */
export async function serve(folder = "dist") {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    if (pathname === "/blank") return response.setHeader("content-type", "text/html").end("<!doctype html>");
    const path = join(root, folder, pathname.replace("/course/unmix/", "").replace(/\/$/, "/index.html"));
    const body = await readFile(path).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const origin = `http://127.0.0.1:${port}`;
  const base = `${origin}/course/unmix/`;
  const close = () => server.close().closeAllConnections();
  return { origin, base, site: `${base}site/`, close };
}

/** With `gpu`, there is a WebGPU adapter: a software one if the machine has no other. Without, none. */
export async function launch({ gpu = false } = {}) {
  const args = gpu ? ["--enable-unsafe-webgpu"] : ["--disable-features=WebGPUService", "--disable-gpu"];
  return chromium.launch({ executablePath: await installBrowser(), args });
}
