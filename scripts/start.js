// Builds everything and serves the site on this machine.
import { parseArgs } from "node:util";
import { root } from "./shell.js";

const { values } = parseArgs({ options: { port: { type: "string", default: process.env.PORT ?? "5173" } } });
await import("./build.js");
const { preview } = await import("vite");
const server = await preview({
  root,
  configFile: false,
  build: { outDir: "dist/site" },
  preview: { host: "127.0.0.1", port: Number(values.port) },
});
console.log(`Unmix is at ${server.resolvedUrls?.local[0]}`);
