import { transferHandlers } from "comlink";

/** A refusal. Its `code` names the kind, and its message the cause and the remedy. */
export interface Refusal extends Error {
  code: string;
}

export function refusal(code: string, message: string, cause?: unknown): Refusal {
  return Object.assign(new Error(message, { cause }), { code });
}

export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && "code" in error && typeof error.code === "string";
}

/** Comlink sends only an error's name, message and stack. This makes it send the code too. */
export function carryErrorCodes(): void {
  const original = transferHandlers.get("throw");
  if (!original) return;
  transferHandlers.set("throw", {
    ...original,
    serialize(thrown) {
      const [sent, transfers] = original.serialize(thrown);
      const { value } = thrown as { value: unknown };
      if (isRefusal(value)) (sent as { value: Refusal }).value.code = value.code;
      return [sent, transfers];
    },
  });
}
