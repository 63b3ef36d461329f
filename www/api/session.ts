import type {
  Answer,
  Combination,
  Experiment,
  ExportListing,
  Probe,
  Query,
  Report,
  SampleRequest,
  Snapshot,
  Spurious,
} from "../generated/unmix.js";
import { type Connection, connect } from "./connection.js";
import { Crew } from "./crew.js";
import type { Engine, Status, Stride } from "./engine.js";
import { refusal } from "./errors.js";
import { type Parcel, pack, toDoubles, toJson } from "./parcel.js";
import { checkWorkers, cores, hasThreads } from "./platform.js";

export interface SessionOptions {
  /**
   * The most threads to spread a fit's restarts over. The result does not depend on it.
   * Defaults to the number of cores, up to 4.
   */
  workers?: number;
}

export interface ReportOptions {
  /** Whether to include the latents' values in every row, which can be large. Defaults to true. */
  latents?: boolean;
}

/** An experiment under way. Pausing, stepping and looking have no effect on its result. */
export class Session {
  /** Where it stood after the last step. */
  status: Status;
  /** How long its first thread has spent on loading the data and on steps. Pauses do not count. */
  milliseconds = 0;
  /** How many threads share the work. */
  readonly workers: number;
  #crew?: Crew;
  #connection: Connection;
  #id: number;
  #parcel: Parcel;
  #exports?: ExportListing[];
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(connection: Connection, id: number, parcel: Parcel, status: Status, workers: number) {
    this.#connection = connection;
    this.#id = id;
    this.#parcel = parcel;
    this.status = status;
    this.workers = workers;
  }

  /** Loads the data and picks the back end. Close the session when you are done with it. */
  static async start(
    experiment: Experiment,
    { workers = Math.min(cores(), 4) }: SessionOptions = {},
  ): Promise<Session> {
    checkWorkers(workers);
    return Session.#start(await pack(experiment), 0, workers);
  }

  /** @internal For batches: the whole run stays on this one of the pool's workers. */
  static async startAlone(parcel: Parcel, worker: number): Promise<Session> {
    return Session.#start(parcel, worker, 1);
  }

  static async #start(parcel: Parcel, first: number, workers: number): Promise<Session> {
    const connection = await connect(first);
    const { id, status, parts, milliseconds } = await connection((engine) => engine.start(parcel));
    const session = new Session(connection, id, parcel, status, hasThreads ? Math.min(parts, workers) : 1);
    session.milliseconds = milliseconds;
    if (session.workers > 1) {
      session.#crew = new Crew(parcel, session.workers);
      await connection((engine) => engine.divide(id, 0, session.workers));
    }
    return session;
  }

  /** While other workers finish their part of a stage, a call may return with no progress. */
  advance(stride: Stride = {}): Promise<Status> {
    const { milliseconds = 0 } = stride;
    return this.#call(async (engine) => {
      this.#crew?.rouse(milliseconds);
      const { status, handover, milliseconds: spent } = await engine.advance(this.#id, stride);
      this.milliseconds += spent;
      this.#crew?.rouse(0);
      const all = handover && (await this.#crew?.exchange(handover));
      this.status = all ? await engine.takeOver(this.#id, all) : status;
      // The result is all in this copy now.
      if (this.status.done) void this.#crew?.close();
      return this.status;
    });
  }

  /** A snapshot for drawing. */
  view(): Promise<Snapshot> {
    return this.#call((engine) => engine.view(this.#id));
  }

  /** Wrong solutions that fit a generated world as well as the truth, if any are known. */
  spurious(): Promise<Spurious | undefined> {
    return this.#call((engine) => engine.spurious(this.#id));
  }

  /** Sums the environments' score differences, with a weight for each but the observational one. */
  async combine(weights: ArrayLike<number>): Promise<Combination> {
    const given = toDoubles("weights", weights);
    return this.#call((engine) => engine.combine(this.#id, given));
  }

  report({ latents = true }: ReportOptions = {}): Promise<Report> {
    return this.#call((engine) => engine.report(this.#id, latents));
  }

  /** Answers a what-if question without fitting again. */
  ask(query: Query): Promise<Answer> {
    return this.#call((engine) => engine.ask(this.#id, toJson(query)));
  }

  /** Applies the learned unmixing to any rows: a column per variable in, a column per latent out. */
  unmix(variables: ArrayLike<number>[]): Promise<Float64Array[]> {
    return this.#apply("unmix", variables);
  }

  /** The inverse of `unmix`. */
  mix(latents: ArrayLike<number>[]): Promise<Float64Array[]> {
    return this.#apply("mix", latents);
  }

  async #apply(map: "unmix" | "mix", given: ArrayLike<number>[]): Promise<Float64Array[]> {
    const columns = toColumns(given);
    return this.#call((engine) => engine.apply(this.#id, map, columns));
  }

  /** Each row's log-density under `order-flow`'s fit. Takes a column per variable. */
  async logDensity(variables: ArrayLike<number>[]): Promise<Float64Array> {
    const columns = toColumns(variables);
    return this.#call((engine) => engine.logDensity(this.#id, columns));
  }

  /** New rows from `order-flow`'s fit, as a column per variable, with any of them held at a value. */
  sample(request: Partial<SampleRequest> = {}): Promise<Float64Array[]> {
    return this.#call((engine) => engine.sample(this.#id, toJson(request)));
  }

  /** Each trained model's loss and gradient on one fixed batch, from the back end in use. */
  probe(): Promise<Probe[]> {
    return this.#call((engine) => engine.probe(this.#id));
  }

  /** The files of a finished run. A table is read again for them, so leave its cells as they were. */
  exports(): Promise<ExportListing[]> {
    return this.#call(async (engine) => (this.#exports ??= await engine.listExports(this.#id, this.#parcel)));
  }

  /** One of those files, by its name. Other calls go on while a large one is written. */
  async export(name: string): Promise<Blob> {
    await this.exports();
    return this.#connection((engine) => engine.export(this.#id, String(name)));
  }

  /** @internal Makes any call on the engine that holds this run. */
  use<T>(call: (engine: Engine, id: number) => Promise<T>): Promise<T> {
    return this.#call((engine) => call(engine, this.#id));
  }

  /** Frees the run's memory. */
  async close(): Promise<void> {
    void this.#crew?.close();
    // If the worker has crashed, there is nothing left to free.
    await this.#call((engine) => engine.close(this.#id)).catch(() => {});
  }

  /** Calls go one at a time, because a step may be waiting for the GPU. */
  #call<T>(call: (engine: Engine) => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => this.#connection(call));
    this.#queue = result.catch(() => {});
    return result;
  }
}

function toColumns(given: ArrayLike<number>[]): Float64Array[] {
  if (!Array.isArray(given)) throw refusal("invalid-query", "Give an array of columns.");
  return given.map((values, position) => toDoubles(String(position), values));
}
