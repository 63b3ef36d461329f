import type { TextFile } from "../generated/unmix.js";

const TYPES: Record<string, string> = { csv: "text/csv", json: "application/json" };

/** Writes a file out and frees it. Between pieces the thread is free for other calls. */
export async function blobOf(file: TextFile, name: string): Promise<Blob> {
  const pieces: Blob[] = [];
  try {
    for (let index = 0, rested = performance.now(); index < file.pieces(); index++) {
      pieces.push(new Blob([file.piece(index) as BlobPart]));
      if (performance.now() - rested < 30) continue;
      await new Promise((resume) => setTimeout(resume));
      rested = performance.now();
    }
  } finally {
    file.free();
  }
  return new Blob(pieces, { type: `${TYPES[name.replace(/.*\./, "")] ?? "text/plain"};charset=utf-8` });
}
