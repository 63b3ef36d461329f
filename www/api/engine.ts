import { transfer } from "comlink";
import * as wasm from "../generated/unmix.js";
import { refusal } from "./errors.js";
import type { AppliedCsv } from "./models.js";
import type { Bytes, Contents, NewRows, Parcel } from "./parcel.js";
import { blobOf } from "./pieces.js";
import { bytesOf, Shelf, useOnce } from "./shelf.js";

/** Where a run stands. */
export interface Status extends wasm.Progress {
  done: boolean;
  backend: wasm.Placement;
}

/** How far to advance. It always takes one short step, and stops at whichever limit comes first. */
export interface Stride {
  /** Defaults to 0. */
  milliseconds?: number;
  /** A share of the whole fit, from 0 to 1. Defaults to 1. */
  share?: number;
}

/** The WebAssembly module behind plain-data calls, so that it works alike in a worker and out of one. */
export class Engine {
  #runs = new Map<number, wasm.Run>();
  #exports = new Map<number, wasm.Exports>();
  #tallies = new Map<number, wasm.Tally>();
  #lastId = 0;
  #shelf = new Shelf();

  async start(parcel: Parcel): Promise<{ id: number; status: Status; parts: number; milliseconds: number }> {
    const began = performance.now();
    const plan = await this.#plan(parcel);
    const run = await (parcel.refit ? plan.startRefit(JSON.stringify(parcel.refit)) : plan.start());
    this.#runs.set(++this.#lastId, run);
    return {
      id: this.#lastId,
      status: statusOf(run),
      parts: run.parts(),
      milliseconds: performance.now() - began,
    };
  }

  async divide(id: number, index: number, count: number): Promise<void> {
    this.#run(id).divide(index, count);
  }

  /** With a `handover`, this copy of the run can go no further until it takes over the others'. */
  async advance(
    id: number,
    { milliseconds = 0, share = 1 }: Stride,
  ): Promise<{ status: Status; handover?: Uint8Array; milliseconds: number }> {
    const run = this.#run(id);
    const began = performance.now();
    const deadline = began + milliseconds;
    const { step, total } = run.progress();
    const hasRoom = () => performance.now() < deadline && run.progress().step - step < share * total;
    while (!(await run.step()) && hasRoom() && !run.handover());
    return { status: statusOf(run), handover: run.handover(), milliseconds: performance.now() - began };
  }

  async takeOver(id: number, handovers: Uint8Array[]): Promise<Status> {
    const run = this.#run(id);
    run.takeOver(handovers);
    return statusOf(run);
  }

  async view(id: number): Promise<wasm.Snapshot> {
    return this.#run(id).view();
  }

  async spurious(id: number): Promise<wasm.Spurious | undefined> {
    return this.#run(id).spurious();
  }

  async apply(id: number, map: "unmix" | "mix", columns: Float64Array[]): Promise<Float64Array[]> {
    return this.#run(id)[map](columns);
  }

  async logDensity(id: number, columns: Float64Array[]): Promise<Float64Array> {
    return this.#run(id).logDensity(columns);
  }

  async sample(id: number, request: string): Promise<Float64Array[]> {
    return this.#run(id).sample(request);
  }

  async combine(id: number, weights: Float64Array): Promise<wasm.Combination> {
    return this.#run(id).combine(weights);
  }

  async report(id: number, hasLatents: boolean): Promise<wasm.Report> {
    const report = this.#run(id).report(hasLatents);
    // Latents have a value for every row, so they move to the caller instead of being copied.
    const buffers = Object.values(report.latents ?? {}).map(({ buffer }) => buffer as ArrayBuffer);
    return transfer(report, buffers);
  }

  async ask(id: number, query: string): Promise<wasm.Answer> {
    return this.#run(id).ask(query);
  }

  async probe(id: number): Promise<wasm.Probe[]> {
    return this.#run(id).probe();
  }

  /** `parcel` is the one that the run started from. */
  async listExports(id: number, parcel: Parcel): Promise<wasm.ExportListing[]> {
    const run = this.#run(id);
    const exports = await wasm.Exports.of(await this.#plan(parcel), run);
    this.#exports.set(id, exports);
    return exports.list();
  }

  /** Only after `listExports`. */
  async export(id: number, name: string): Promise<Blob> {
    this.#run(id);
    return blobOf((this.#exports.get(id) as wasm.Exports).file(name), name);
  }

  async applyModel(model: Bytes | string, rows: NewRows): Promise<wasm.Applied> {
    return (await this.#output(model, rows)).numbers();
  }

  async applyModelToCsv(model: Bytes | string, rows: NewRows): Promise<AppliedCsv> {
    const [{ about, notices }, file] = (await this.#output(model, rows)).csv();
    return { about, notices, csv: await blobOf(file, "applied.csv") };
  }

  async gist(id: number): Promise<string> {
    return this.#run(id).gist();
  }

  async stabilityPlan(id: number, options: string): Promise<wasm.StabilityPlan> {
    return this.#run(id).stabilityPlan(options);
  }

  /** Opens a tally of refits of this run, with an id of its own to close. */
  async openTally(id: number, options: string): Promise<{ tally: number; mostCopies: number }> {
    const run = this.#run(id);
    const tally = await run.tally(options);
    this.#tallies.set(++this.#lastId, tally);
    return { tally: this.#lastId, mostCopies: run.mostCopies() };
  }

  /** `outcome` is a refit's gist, or the message of its refusal. */
  async addRefit(id: number, number: number, outcome: string, isRefusal: boolean): Promise<wasm.Stability> {
    return (this.#tallies.get(id) as wasm.Tally).add(number, outcome, isRefusal);
  }

  /** Gives how many runs may each hold the data at once. */
  async checkSweep(parcel: Parcel, sweep: string): Promise<number> {
    return (await this.#plan(parcel)).checkSweep(sweep);
  }

  async row(id: number): Promise<string> {
    return this.#run(id).row();
  }

  /** `rows` has one to a line. */
  async tallySweep(
    form: "sweepSummary" | "sweepCsv",
    sweep: string,
    rows: string,
    hasTime: boolean,
  ): Promise<string> {
    return (form === "sweepCsv" ? wasm.sweepCsv : wasm.sweepSummary)(sweep, rows, hasTime);
  }

  async close(id: number): Promise<void> {
    for (const open of [this.#exports, this.#runs, this.#tallies]) {
      open.get(id)?.free();
      open.delete(id);
    }
  }

  async link(parcel: Parcel, options: string): Promise<string> {
    return (await this.#plan(parcel)).link(options);
  }

  async readLink(address: string): Promise<string> {
    return wasm.readLink(address);
  }

  async describeTable(contents: Contents): Promise<wasm.TableSummary> {
    return this.#shelf.use(contents, (table) => table.summary());
  }

  async checkTable(contents: Contents, choice: string): Promise<wasm.TableCheck> {
    return this.#shelf.use(contents, (table) => table.check(choice));
  }

  async checkSize(bytes: number, rows: number, columns: number): Promise<void> {
    wasm.checkTableSize(bytes);
    wasm.checkTableShape(rows, columns);
  }

  async multiNodeDesign(settings: string, seed: number): Promise<wasm.MultiNodeDesign> {
    return wasm.multiNodeDesign(settings, seed);
  }

  async freshSeed(): Promise<number> {
    return wasm.freshSeed();
  }

  /** Each of a plan's methods frees it. */
  async #plan({ json, columns, contents, sweep }: Parcel): Promise<wasm.Plan> {
    const plan = new wasm.Plan(json, columns);
    if (contents) await this.#shelf.use(contents, (table) => plan.attach(table));
    return sweep ? plan.inSweep(sweep.json, sweep.run) : plan;
  }

  async #output(model: Bytes | string, rows: NewRows): Promise<wasm.ModelOutput> {
    const bytes = await bytesOf(model, wasm.checkModelSize);
    const apply = (table: wasm.Table) => table.applyModel(bytes);
    if ("names" in rows) return useOnce(wasm.Table.ofColumns(rows.names, rows.columns), apply);
    // Without its key, the file does not take the fitted table's place on the shelf.
    return this.#shelf.use({ file: rows.file }, apply);
  }

  #run(id: number): wasm.Run {
    const run = this.#runs.get(id);
    if (!run) throw refusal("closed", "This run has been closed.");
    return run;
  }
}

function statusOf(run: wasm.Run): Status {
  const progress = run.progress();
  return { ...progress, done: progress.step >= progress.total, backend: run.placement() };
}
