import { html, nothing, type TemplateResult } from "lit";
import type { Desk } from "../../desk/lab.js";
import type {
  CommonCause,
  Data,
  MeasurementError,
  Overcomplete,
  SensorGraph,
  SourceShape,
  Subsampled,
} from "../../generated/unmix.js";
import { type Choices, select, slider } from "../../ui/controls.js";
import { countOf, range, type SourcesMethod, withCount } from "./tasks.js";

const ROWS = [100, 300, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];
const NOISES = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1, 1.2, 1.5, 2];
const WEIGHTS = range(-4, 4).map((step) => step / 2);
const SHAPES: Choices<SourceShape> = [
  ["laplace", "Laplace"],
  ["exponential", "Exponential"],
  ["uniform", "Uniform"],
  ["bimodal", "Two humps"],
  ["student", "Student t"],
  ["log-normal", "Log-normal"],
  ["chi-square", "Chi-square"],
  ["discrete", "Discrete"],
  ["outliers", "With outliers"],
  ["gaussian", "Gaussian"],
];
const GRAPHS: Choices<SensorGraph> = [
  ["identifiable", "Random"],
  ["chain", "Chain"],
];

/** Changes some of a generator's settings. A method that is told a count is told the new one. */
type Edit<World> = (changes: Partial<World>, count?: number) => void;

export function worldControls(desk: Desk): TemplateResult | typeof nothing {
  const edit: Edit<object> = (changes, count) =>
    desk.change(({ data, method }) => {
      const follows = count !== undefined && countOf(method as SourcesMethod) !== undefined;
      return {
        data: { ...data, ...changes } as Data,
        method: follows ? withCount(method as SourcesMethod, count) : method,
      };
    });
  const { data } = desk.experiment;
  if (data.kind === "overcomplete") return overcomplete(data as Required<Overcomplete>, edit);
  if (data.kind === "measurement-error") return measurementError(data as Required<MeasurementError>, edit);
  if (data.kind === "subsampled") return subsampled(data as Required<Subsampled>, edit);
  return data.kind === "common-cause" ? commonCause(data as Required<CommonCause>, edit) : nothing;
}

function overcomplete(world: Required<Overcomplete>, edit: Edit<Overcomplete>): TemplateResult {
  function resize(sensors: number, wanted: number): void {
    const sources = Math.min(Math.max(wanted, sensors), 3 * sensors);
    const directions =
      sensors === 2 ? range(0, sources - 1).map((at) => Math.round(10 + (180 * at) / sources)) : [];
    edit({ sensors, sources, directions }, sources);
  }
  const { sensors, sources } = world;
  return html`<div class="row">
      ${slider("Sensors", range(2, 5), sensors, (sensors) => resize(sensors, sources), "sensors")}
      ${slider("Sources", range(sensors, 3 * sensors), sources, (sources) => resize(sensors, sources), "sources")}
    </div>
    ${shapesAndRows(
      world,
      range(1, sources).map((number) => `Source ${number}`),
      edit,
    )}`;
}

function measurementError(world: Required<MeasurementError>, edit: Edit<MeasurementError>): TemplateResult {
  return html`${slider("Sensor noise", NOISES, world.noise, (noise) => edit({ noise }), "sensor-noise")}
    <div class="row">
      ${slider("Variables", range(3, 8), world.nodes, (nodes) => edit({ nodes }), "nodes")}
      ${select("Graph", GRAPHS, world.graph, (graph) => edit({ graph }), "graph")}
    </div>
    ${select("Shape of the sensor noise", SHAPES, world.noiseShape, (noiseShape) => edit({ noiseShape }), "noise-shape")}
    ${shapesAndRows(world, shockNames(world.nodes), edit)}`;
}

function subsampled(world: Required<Subsampled>, edit: Edit<Subsampled>): TemplateResult {
  return html`<div class="row">
      ${slider("Factor", range(1, 6), world.factor, (factor) => edit({ factor }, factor), "factor")}
      ${slider("Variables", range(2, 6), world.nodes, (nodes) => edit({ nodes }), "nodes")}
    </div>
    ${shapesAndRows(world, shockNames(world.nodes), edit)}`;
}

function commonCause(world: Required<CommonCause>, edit: Edit<CommonCause>): TemplateResult {
  return html`<p class="hint">x1 = e₁ + h, and x2 = effect·x1 + confounding·h + e₂, with h hidden.</p>
    <div class="row">
      ${slider("Effect", WEIGHTS, world.effect, (effect) => edit({ effect }), "effect")}
      ${slider("Confounding", WEIGHTS, world.confounding, (confounding) => edit({ confounding }), "confounding")}
    </div>
    ${shapesAndRows(world, ["Noise e₁", "Noise e₂", "Hidden cause h"], edit)}`;
}

function shockNames(count: number): string[] {
  return range(1, count).map((number) => `Shock of x${number}`);
}

type Sampled = { shapes: SourceShape[]; rows: number };

function shapesAndRows({ shapes, rows }: Sampled, labels: string[], edit: Edit<Sampled>): TemplateResult {
  const each = labels.map((_, at) => shapes[at % shapes.length] as SourceShape);
  const pickers = labels.map((label, at) =>
    select(label, SHAPES, each[at] as SourceShape, (shape) => edit({ shapes: each.with(at, shape) })),
  );
  return html`<div class="source-shapes" data-control="shapes" data-name="Shapes of the sources">${pickers}</div>${slider("Rows", ROWS, rows, (rows) => edit({ rows }), "rows")}`;
}
