// Servers on this machine that stand in for a course's site and for Unmix's own.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

const TYPES = { html: "text/html", js: "text/javascript" };

/**
 * Serves `pages`, by path, over a copy of dist/site/. Each server is an origin of its own. `headers` go
 * with every answer, and `requests` lists the paths asked for. A POST's body goes to `onPost`.
 */
export async function startHost({ pages = {}, headers = {}, onPost } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method === "POST") {
      onPost(Buffer.concat(await request.toArray()).toString());
      return response.end();
    }
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    requests.push(path);
    const body = pages[path] ?? (await siteFile(path).catch(() => undefined));
    const type = TYPES[path.split(".").at(-1)] ?? "text/plain";
    response.writeHead(body ? 200 : 404, { "content-type": type, ...headers }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const address = `http://127.0.0.1:${server.address().port}/`;
  return { address, pages, requests, close: () => server.close().closeAllConnections() };
}

export function siteFile(path) {
  return readFile(new URL(`../../dist/site${path}`, import.meta.url), "utf8");
}
