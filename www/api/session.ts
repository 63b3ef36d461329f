import type { Answer, Experiment, Probe, Query, Report, View } from "../generated/unmix.js";
import { type Connection, connect } from "./connection.js";
import type { Engine, Status, Stride } from "./engine.js";
import { pack, toJson } from "./parcel.js";

/** An experiment under way. Pausing, stepping and looking have no effect on its result. */
export class Session {
  /** Where it stood after the last step. */
  status: Status;
  #connection: Connection;
  #id: number;
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(connection: Connection, id: number, status: Status) {
    this.#connection = connection;
    this.#id = id;
    this.status = status;
  }

  /** Loads the data and picks the back end. Close the session when you are done with it. */
  static async start(experiment: Experiment): Promise<Session> {
    const parcel = pack(experiment);
    const connection = await connect();
    const { id, status } = await connection((engine) => engine.start(parcel));
    return new Session(connection, id, status);
  }

  async advance(stride: Stride = {}): Promise<Status> {
    this.status = await this.#call((engine) => engine.advance(this.#id, stride));
    return this.status;
  }

  /** A snapshot for drawing. */
  view(): Promise<View> {
    return this.#call((engine) => engine.view(this.#id));
  }

  report(): Promise<Report> {
    return this.#call((engine) => engine.report(this.#id));
  }

  /** Answers a what-if question without fitting again. */
  ask(query: Query): Promise<Answer> {
    return this.#call((engine) => engine.ask(this.#id, toJson(query)));
  }

  /** Each trained model's loss and gradient on one fixed batch, from the back end in use. */
  probe(): Promise<Probe[]> {
    return this.#call((engine) => engine.probe(this.#id));
  }

  /** Frees the run's memory. */
  async close(): Promise<void> {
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
