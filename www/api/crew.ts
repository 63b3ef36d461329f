import { connect } from "./connection.js";
import type { Engine } from "./engine.js";
import type { Parcel } from "./parcel.js";

/** Makes one call on a copy of a run. */
type Copy = <T>(call: (engine: Engine, id: number) => Promise<T>) => Promise<T>;

/** How long a copy works on one call, and how long it goes on once the first copy has stopped. */
const [SLICE_MILLISECONDS, GRACE_MILLISECONDS] = [50, 400];

/**
 * The copies of a run but for the first, each in its own worker. They work through a stage at their
 * own pace, for as long as the first keeps advancing.
 */
export class Crew {
  #copies: Copy[];
  #handovers: Promise<Uint8Array[]>;
  #wantedUntil = 0;
  #resting: (() => void)[] = [];

  /** `count` includes the first copy. */
  constructor(parcel: Parcel, count: number) {
    // The workers may take a while to start, and the caller is free to reuse its arrays.
    const own = structuredClone(parcel);
    own.json = JSON.stringify({ ...JSON.parse(own.json), backend: "cpu" });
    this.#copies = Array.from({ length: count - 1 }, (_, at) => startCopy(own, at + 1, count));
    this.#handovers = this.#beginStage();
  }

  /** Keeps the copies working for this long, and a little more so that drawing does not stop them. */
  rouse(milliseconds: number): void {
    this.#wantedUntil = performance.now() + milliseconds + GRACE_MILLISECONDS;
    for (const resume of this.#resting.splice(0)) resume();
  }

  /** Gives all handovers and begins the next stage, or nothing if some copy is still at work a moment later. */
  async exchange(first: Uint8Array): Promise<Uint8Array[] | undefined> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const timeout = new Promise<undefined>((giveUp) => {
      timer = setTimeout(() => giveUp(undefined), SLICE_MILLISECONDS);
    });
    const others = await Promise.race([this.#handovers, timeout]).finally(() => clearTimeout(timer));
    if (!others) return undefined;
    const all = [first, ...others];
    this.#handovers = this.#beginStage(all);
    return all;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#copies.map((copy) => copy((engine, id) => engine.close(id))));
  }

  #beginStage(previous?: Uint8Array[]): Promise<Uint8Array[]> {
    const handovers = Promise.all(
      this.#copies.map(async (copy) => {
        if (previous) await copy((engine, id) => engine.takeOver(id, previous));
        // With two calls in flight, the worker has its next one even while this thread is busy.
        const [handover] = await Promise.all([this.#work(copy), this.#work(copy)]);
        return handover;
      }),
    );
    // A failure surfaces in `exchange`, which a closed or finished run never reaches.
    handovers.catch(() => {});
    return handovers;
  }

  async #work(copy: Copy): Promise<Uint8Array> {
    for (;;) {
      if (performance.now() > this.#wantedUntil) await new Promise<void>((go) => this.#resting.push(go));
      const { status, handover } = await copy((engine, id) =>
        engine.advance(id, { milliseconds: SLICE_MILLISECONDS }),
      );
      if (handover) return handover;
      if (status.done) throw new Error("A copy of the run ended while another still needed its results.");
    }
  }
}

function startCopy(parcel: Parcel, index: number, count: number): Copy {
  async function start() {
    const connection = await connect(index);
    const { id } = await connection((engine) => engine.start(parcel));
    await connection((engine) => engine.divide(id, index, count));
    return { connection, id };
  }
  const started = start();
  // A failure surfaces in the first call.
  started.catch(() => {});
  return async (call) => {
    const { connection, id } = await started;
    return connection((engine) => call(engine, id));
  };
}
