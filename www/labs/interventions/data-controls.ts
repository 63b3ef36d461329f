import { html, nothing, type TemplateResult } from "lit";
import { edgesAmong } from "../../desk/design-controls.js";
import type { Desk } from "../../desk/lab.js";
import type { TableUse } from "../../desk/table-use.js";
import type { Hardness, LatentMechanisms, MultiNode } from "../../generated/unmix.js";
import { tableChoice } from "../../tables/intake.js";
import { type Choices, select, slider } from "../../ui/controls.js";
import { latentNames } from "../../ui/names.js";
import "./design.js";
import { methodOf, type Umni, type World } from "./types.js";

export const HARDNESS: Choices<Hardness> = [
  ["hard", "Hard"],
  ["soft", "Soft"],
];
const MECHANISMS: Choices<LatentMechanisms> = [
  ["linear", "Linear"],
  ["quadratic", "Quadratic"],
  ["sigmoid", "S-shaped"],
];
const LATENTS = [2, 3, 4, 5, 6, 7, 8, 10, 12, 16];
const OBSERVED = [4, 6, 8, 12, 20, 30, 50, 100, 200];
const ROWS = [100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];
const NOISES = [0, 0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5];
const MOST_VARIABLES = 200;

export const tables: TableUse = {
  columns: () => MOST_VARIABLES,
  needsEnvironments: true,
  takesDependent: true,
  afresh(told) {
    const method = { ...(told as Umni), latentCount: undefined };
    return method.name === "umni-paper" && method.scores === "given"
      ? { ...method, scores: "gaussian" }
      : method;
  },
  advice: () => "The method finds each environment’s targets itself.",
};

export function editWorld(desk: Desk, change: (world: World) => Partial<MultiNode>): void {
  desk.change(({ data }) =>
    data.kind === "multi-node" ? { data: { ...data, ...change(data as World) } } : {},
  );
}

export function dataControls(desk: Desk): TemplateResult {
  const { experiment, table } = desk;
  const { data } = experiment;
  const sources: Choices<string> = [["multi-node", "A generated world"], ...tableChoice(desk)];
  function choose(source: string): void {
    if (source === "csv") {
      desk.useTable();
      return;
    }
    desk.change((latest) => {
      const method = { ...methodOf(latest), latentCount: undefined };
      return { data: { kind: "multi-node", interventions: method.interventions }, method };
    });
  }
  return html`
    ${data.kind !== "multi-node" || table ? select("Data", sources, data.kind, choose, "data") : nothing}
    ${data.kind === "multi-node" ? worldControls(desk, data as World) : nothing}`;
}

function worldControls(desk: Desk, world: World): TemplateResult {
  const edit = (change: (world: World) => Partial<MultiNode>) => editWorld(desk, change);
  const set = (key: keyof MultiNode) => (value: unknown) => edit(() => ({ [key]: value }));
  // The method is told the new kind. It can be misled afterwards, under its own controls.
  const setHardness = (interventions: Hardness) =>
    desk.change((latest) => ({
      data: { ...(latest.data as World), interventions },
      method: { ...methodOf(latest), interventions },
    }));
  const observed = [world.latents, ...OBSERVED.filter((count) => count > world.latents)];
  return html`
    <div class="row">
      ${slider("Latents", LATENTS, world.latents, (count) => edit((latest) => resized(latest, count)), "latents")}
      ${slider("Observed", observed, world.observed, set("observed"), "observed")}
    </div>
    <unmix-latent-design class="panel" data-control="graph" data-name="Graph and targets" .world=${world} .seed=${desk.experiment.seed} .onEdit=${edit}></unmix-latent-design>
    <div class="row">
      ${select("Interventions", HARDNESS, world.interventions, setHardness, "interventions")}
      ${select("Mechanisms", MECHANISMS, world.mechanisms, set("mechanisms"), "mechanisms")}
    </div>
    <p class="hint">A hard intervention cuts its targets loose from their parents, and a soft one changes their effect. Both change the targets’ noise.</p>
    ${slider("Rows per environment", ROWS, world.rows, set("rows"), "rows")}
    ${world.scoreSnr === undefined ? slider("Sensor noise", NOISES, world.sensorNoise, set("sensorNoise"), "sensor-noise") : nothing}`;
}

/** New latents come with an environment each, and those that go take their edges and targets along. */
function resized(world: World, latents: number): Partial<MultiNode> {
  const names = latentNames(latents);
  const kept = world.targets?.map((targets) => targets.filter((name) => names.includes(name)));
  const added = names.slice(world.latents).map((name) => [name]);
  return {
    latents,
    observed: Math.max(world.observed, latents),
    graph: world.graph && edgesAmong(names, world.graph),
    targets: kept && [...kept.filter(({ length }) => length > 0), ...added],
  };
}
