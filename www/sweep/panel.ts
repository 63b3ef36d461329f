import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { type SweepResult, sweepCsv } from "../api/sweep.js";
import type { Desk, Lab } from "../desk/lab.js";
import { download, type Export, preview } from "../exports/delivery.js";
import type { Axis, Experiment, Measure, Sweep } from "../generated/unmix.js";
import "../share/copy-box.js";
import { isNamedBy, withFile } from "../desk/open-table.js";
import type { Player } from "../desk/player.js";
import type { Look } from "../embed/look.js";
import type { LinkOptions } from "../generated/unmix.js";
import { select } from "../ui/controls.js";
import { number } from "../ui/format.js";
import { Part } from "../ui/part.js";
import { type Knob, knobFor, knobsOf, labelsOf } from "./knobs.js";
import { withoutClashes } from "./paths.js";
import { axisPicker } from "./picker.js";
import { omissions, sweepFigure, sweepTable } from "./results.js";
import { SweepRunner } from "./runner.js";

const SEEDS = [3, 5, 10, 20, 50, 100, 200, 1000];

/** What the panel needs of the lab that it is in. */
interface Bench {
  lab: Lab;
  look: Look;
  origin: { options?: LinkOptions };
  player: Player;
  /** The sweep that the address holds. */
  sweep: Sweep | undefined;
  recordSweep(sweep: Sweep): void;
}

/** Each lab gets a new one. */
export function sweepPanel(bench: Bench, desk: Desk, address: string): unknown {
  return keyed(
    bench.lab,
    html`<unmix-sweep class="card panel" data-panel="sweep" .bench=${bench} .desk=${desk} .address=${address}></unmix-sweep>`,
  );
}

/** Varies up to two of a lab's settings over many seeds. */
@customElement("unmix-sweep")
export class SweepPanel extends Part {
  @property({ attribute: false }) bench!: Bench;
  @property({ attribute: false }) desk!: Desk;
  @property({ attribute: false }) address = "";

  @state() private plan: Sweep & { vary: Axis[]; seeds: number } = { vary: [], seeds: 10 };
  @state() private csvText?: TemplateResult;

  #runner = new SweepRunner(this);
  #knobs: Knob[] = [];
  /** What the knobs and any results are of. */
  #experiment?: Experiment;
  #linked?: Sweep;
  /** Whether a link's sweep has yet to start. */
  #isDue = false;

  protected override willUpdate(): void {
    const { experiment, table } = this.desk;
    const { origin, look } = this.bench;
    if (!isSame(experiment, this.#experiment)) this.#follow();
    this.#experiment = experiment;
    const { sweep, autorun = true } = origin.options ?? {};
    if (sweep !== this.#linked) this.#isDue = sweep !== undefined && autorun;
    if (sweep && sweep !== this.#linked) this.#replan({ vary: [], seeds: 10, measure: undefined, ...sweep });
    this.#linked = sweep;
    const hasData = experiment.data.kind !== "csv" || isNamedBy(experiment.data, table);
    if (this.#isDue && hasData && look.panels?.includes("sweep") !== false) this.#start();
  }

  /** Carries the choices over to another experiment, as far as its controls allow. */
  #follow(): void {
    const [before, knobs] = [this.#knobs, knobsOf(this.bench.lab, this.desk)];
    const carried = (axis: Axis) => {
      const old = knobFor(axis, before);
      return old ? (knobs.find(({ title }) => title === old.title)?.axis(labelsOf(axis)) ?? []) : axis;
    };
    const rows = knobs.find(({ title }) => title.startsWith("Rows"));
    const opening = rows && !this.#experiment ? [rows.axis(rows.suggested)] : [];
    this.#knobs = knobs;
    this.#replan({ vary: [...opening, ...this.plan.vary.flatMap(carried)] });
  }

  #replan(changes: Sweep): void {
    this.#runner.clear();
    [this.plan, this.csvText] = [{ ...this.plan, ...changes }, undefined];
  }

  get #sweep(): Sweep {
    return { ...this.plan, vary: withoutClashes(this.plan.vary) };
  }

  #start(): void {
    const [{ experiment, table }, { gate }] = [this.desk, this.bench.player];
    [this.#isDue, this.csvText] = [false, undefined];
    void this.#runner.start(withFile(experiment, table), { ...this.#sweep, gate, time: true });
  }

  #record(): void {
    this.bench.recordSweep(this.#sweep);
  }

  protected override render(): TemplateResult {
    const { vary, seeds } = this.plan;
    const picker = (label: string, at: number) => {
      const others = vary.filter((_, other) => other !== at).map((axis) => knobFor(axis, this.#knobs));
      const change = (axis?: Axis) => this.#replan({ vary: vary.toSpliced(at, 1, ...(axis ? [axis] : [])) });
      return axisPicker(
        label,
        this.#knobs.filter((knob) => !others.includes(knob)),
        vary[at],
        change,
      );
    };
    const counts = [...new Set([...SEEDS, seeds])]
      .sort((a, b) => a - b)
      .map((count) => [count, number(count)] as const);
    const start = () => {
      this.#start();
      this.#record();
    };
    const { result } = this.#runner;
    const isGiven = ["csv", "drawn"].includes(this.desk.experiment.data.kind);
    return html`<h3>Sweep</h3>
      <p class="hint">Repeats this experiment for each value of a setting, on the same seeds for all.
        ${isGiven ? "These data stay as they are, so a seed changes only the fit." : "Each seed draws new data."}</p>
      <div class="halves">${picker("First setting", 0)} ${vary.length ? picker("Second setting", 1) : nothing}</div>
      ${this.#runner.controls(
        select("Seeds", counts, seeds, (seeds) => this.#replan({ seeds })),
        "Start the sweep",
        start,
      )}
      ${result?.rows.length ? this.#results(result) : nothing}`;
  }

  #results(result: SweepResult): TemplateResult {
    const { measures, cells } = result.summary;
    const measure = measures.find(({ id }) => id === this.plan.measure) ?? measures[0];
    const vary = this.plan.vary.map((axis) => ({ title: knobFor(axis, this.#knobs)?.title, ...axis }));
    const choose = (measure: string) => {
      this.plan = { ...this.plan, measure };
      this.#record();
    };
    const plot = (measure: Measure) =>
      html`<div class="row sweep-actions">${select(
        "Measure",
        measures.map(({ id, label }) => [id, label] as const),
        measure.id,
        choose,
      )}</div>
        ${sweepFigure({ vary }, result, measure)}`;
    const csv = async (): Promise<Export> => {
      const text = await sweepCsv(this.#sweep, result.rows, { time: measure?.id === "seconds" });
      return { name: "sweep.csv", blob: new Blob([text], { type: "text/csv" }) };
    };
    return html`${measure ? plot(measure) : nothing} ${omissions(result, measure)}
      ${measure ? html`<details><summary>The numbers</summary>${sweepTable({ vary }, cells, measure)}</details>` : nothing}
      <unmix-copy-box label="Link to this sweep" .text=${this.bench.sweep ? this.address : ""}></unmix-copy-box>
      <div class="row sweep-actions">
        <button @click=${async () => download(await csv())}>Download CSV</button>
        <button @click=${async () => (this.csvText = await preview(await csv()))}>Show CSV</button>
      </div>
      ${this.csvText}`;
  }
}

/** Each link makes a new object of the experiment, and a what-if question is nothing to a sweep. */
function isSame(experiment: Experiment, other?: Experiment): boolean {
  const text = (one?: Experiment) => JSON.stringify({ ...one, queries: [] });
  return experiment === other || text(experiment) === text(other);
}
