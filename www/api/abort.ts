import { refusal } from "./errors.js";

/** Settles as the work does, but rejects at once on abort, without waiting for the step in hand. */
export function abortable<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () =>
      reject(
        Object.assign(refusal("aborted", "The run was stopped.", signal?.reason), { name: "AbortError" }),
      );
    if (signal?.aborted) return abort();
    signal?.addEventListener("abort", abort);
    work()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", abort));
  });
}
