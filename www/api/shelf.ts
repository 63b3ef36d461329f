import { checkTableSize, Table } from "../generated/unmix.js";
import { refusal } from "./errors.js";
import type { Contents } from "./parcel.js";

/** Reads files, and keeps the last blob's table so that its previews, runs and links share one reading. */
export class Shelf {
  #kept?: { key: number; table: Table };
  #queue: Promise<unknown> = Promise.resolve();

  /** Uses go one at a time, so that none frees or repeats another's table. */
  use<T>({ file, key }: Contents, use: (table: Table) => T | Promise<T>): Promise<T> {
    const result = this.#queue.then(async () => {
      if (key === undefined) return useOnce(await Table.read(await bytesOf(file)), use);
      if (this.#kept?.key !== key) {
        this.#kept?.table.free();
        this.#kept = undefined;
        this.#kept = { key, table: await Table.read(await bytesOf(file)) };
      }
      return use(this.#kept.table);
    });
    this.#queue = result.catch(() => {});
    return result;
  }
}

export async function useOnce<T>(table: Table, use: (table: Table) => T | Promise<T>): Promise<T> {
  try {
    return await use(table);
  } finally {
    table.free();
  }
}

export async function bytesOf(file: Contents["file"], checkSize = checkTableSize): Promise<Uint8Array> {
  const bytes = typeof file === "string" ? new TextEncoder().encode(file) : file;
  checkSize(bytes instanceof Blob ? bytes.size : bytes.byteLength);
  if (!(bytes instanceof Blob)) return ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes);
  try {
    return new Uint8Array(await bytes.arrayBuffer());
  } catch (cause) {
    const message = "The file cannot be read. If it has changed or moved, open it again.";
    throw refusal("unreadable-file", message, cause);
  }
}
