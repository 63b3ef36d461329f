// Gathers the split WebAssembly modules into packs, each of which is one download.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

/** The opening page's part, which travels with the main module. */
const OPENING = "pair";
/** Modules of fewer bytes are not worth a request each, so they travel together. */
const SMALL = 5000;

/** @param {{ name: string, parts: string[], bytes: Buffer }} module */
function packOf({ name, parts, bytes }) {
  if (name === "main" || parts.includes(OPENING)) return "main";
  return bytes.length < SMALL ? "small" : name;
}

/**
 * Writes packs.json, modules.json, and the imports through which the main module asks for a part.
 * @param {string} split The splitter's output.
 * @param {string} generated The bindings' folder.
 */
export function writePacks(split, generated) {
  const modules = [
    { name: "main", path: join(generated, "unmix_bg.wasm"), parts: [] },
    ...listModules(split),
  ];
  const loaded = modules.map((module) => ({ ...module, bytes: withoutNames(readFileSync(module.path)) }));
  const packs = [...new Set(loaded.map(packOf))].map((name) => {
    const group = loaded.filter((module) => packOf(module) === name);
    const packed = gzipSync(Buffer.concat(group.map(({ bytes }) => bytes)), { level: 9 });
    // With a hash in its name, a pack never meets a script from another build.
    const hash = createHash("sha256").update(packed).digest("hex").slice(0, 8);
    return { name: `${name}-${hash}`, packed, group };
  });
  const index = packs.flatMap(({ name, group }) => {
    let end = 0;
    return group.map(({ parts, bytes }) => {
      end += bytes.length;
      return { pack: name, start: end - bytes.length, end, parts };
    });
  });
  const texts = packs.map(({ name, packed }) => [name, packed.toString("base64")]);
  writeFileSync(join(generated, "packs.json"), JSON.stringify(Object.fromEntries(texts)));
  writeFileSync(join(generated, "modules.json"), JSON.stringify(index));

  const imports = [...new Set(modules.flatMap(({ parts }) => parts))].map(
    (part) => `export const __wasm_split_load_${part} = (...reply) => loadPart("${part}", ...reply);\n`,
  );
  const header = `import { loadPart } from "../api/modules.js";\n`;
  writeFileSync(join(generated, "__wasm_split.js"), header + imports.join(""));
}

/**
 * A part's own code is `split_PART`. What several share is `chunk_N`, and only the splitter's own loader,
 * which would fetch by address, says which.
 * @param {string} split
 * @returns {{ name: string, path: string, parts: string[] }[]}
 */
function listModules(split) {
  const loader = readFileSync(join(split, "__wasm_split.js"), "utf8");
  const shared = [...loader.matchAll(/\/\* (.+) \*\/\nconst __(chunk_\d+) /g)];
  const files = readdirSync(split).filter((file) => /^(split|chunk)_/.test(file));
  return files.sort().map((file) => {
    const name = file.replace(/^split_|\.wasm$/g, "");
    const parts = file.startsWith("split_") ? name : shared.find(([, , chunk]) => chunk === name)?.[1];
    if (!parts) throw new Error(`The splitter's loader does not say which parts need ${file}.`);
    return { name, path: join(split, file), parts: parts.split(", ") };
  });
}

/**
 * Drops the custom sections. Set UNMIX_NAMES to keep them, so that a profile names the functions.
 * @param {Buffer} wasm
 */
function withoutNames(wasm) {
  if (process.env.UNMIX_NAMES) return wasm;
  const kept = [wasm.subarray(0, 8)];
  for (let start = 8; start < wasm.length; ) {
    let [at, size] = [start + 1, 0];
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = wasm.readUInt8(at++);
      size |= (byte & 127) << shift;
    }
    if (wasm[start] !== 0) kept.push(wasm.subarray(start, at + size));
    start = at + size;
  }
  return Buffer.concat(kept);
}
