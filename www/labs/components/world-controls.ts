import { html, nothing, type TemplateResult } from "lit";
import {
  graphEditor,
  type InterventionRow,
  interventionList,
  MOST_LATENTS,
} from "../../desk/design-controls.js";
import type { Desk } from "../../desk/lab.js";
import type {
  Change,
  InterventionKind,
  MixingFamily,
  Told,
  World,
  WorldEnvironment,
  WorldMechanisms,
} from "../../generated/unmix.js";
import { type Choices, select, slider } from "../../ui/controls.js";
import { latentNames } from "../../ui/names.js";
import { type FullWorld, resized, retargeted, withAnotherEnvironment } from "./world-edits.js";

type Edit = (change: (world: FullWorld) => Partial<World>) => void;

const ACTIONS: Choices<`${InterventionKind} ${Change}`> = [
  ["perfect shift", "Perfect"],
  ["imperfect shift", "Imperfect"],
  ["perfect varied", "Varied, perfect"],
  ["imperfect varied", "Varied, imperfect"],
  ["perfect tail", "Tail, perfect"],
  ["imperfect tail", "Tail, imperfect"],
];
const MECHANISMS: Choices<WorldMechanisms> = [
  ["linear-gaussian", "Linear, Gaussian noise"],
  ["location-scale", "Curved, changing noise"],
  ["skewed", "Linear, skewed noise"],
];
const MIXINGS: Choices<MixingFamily> = [
  ["tanh", "Leaky tanh"],
  ["coupling", "Couplings"],
  ["swirl", "Swirls"],
  ["linear", "Linear"],
];
const TOLD: Choices<Told> = [
  ["targets", "Each environment’s targets"],
  ["unnamed-targets", "The targets, names shuffled"],
  ["nothing", "Nothing about the targets"],
];
const LATENT_COUNTS = Array.from({ length: MOST_LATENTS - 1 }, (_, index) => index + 2);
const DEPTHS = [1, 2, 3, 4, 5, 6, 8];
const ROWS = [100, 200, 500, 1000, 2000, 4000, 10_000, 20_000];
const STRENGTHS = [0.1, 0.25, 0.5, 1, 2, 5, 10];

export function worldControls(desk: Desk): TemplateResult {
  const world = desk.experiment.data as FullWorld;
  const latents = latentNames(world.latents);
  const edit: Edit = (change) =>
    desk.change(({ data }) =>
      data.kind === "world" ? { data: { ...data, ...change(data as FullWorld) } } : {},
    );
  const set = (key: keyof World) => (value: unknown) => edit(() => ({ [key]: value }));
  return html`
    ${slider("Latents", LATENT_COUNTS, world.latents, (count) => edit((latest) => resized(latest, count)), "latents")}
    ${graphEditor(latents, world.graph, (change) => edit(({ graph }) => ({ graph: change(graph) })))}
    ${world.edgeChance ? html`<p class="hint">The seed keeps each of these edges with probability ${world.edgeChance}.</p>` : nothing}
    ${interventionList(
      latents,
      world.environments.map((environment, index) => rowOf(environment, index, edit)),
    )}
    <button data-control="targets" @click=${() => edit(withAnotherEnvironment)}>Add an intervention</button>
    ${select("The fit is told", TOLD, world.told, set("told"), "told")}
    ${select("True mechanisms", MECHANISMS, world.mechanisms, set("mechanisms"), "mechanisms")}
    <div class="row">
      ${select("Mixing", MIXINGS, world.mixing, set("mixing"), "mixing")}
      ${world.mixing === "linear" ? nothing : slider("Depth", DEPTHS, world.depth, set("depth"), "depth")}
    </div>
    <details>
      <summary>More about the world</summary>
      ${slider("Rows per environment", ROWS, world.rows, set("rows"), "rows")}
      ${slider("Strength of edges", STRENGTHS, world.strength, set("strength"), "strength")}
      <p class="field hint">A perfect intervention cuts its targets loose from their parents, and an imperfect one does not.
        Both shift the targets. “Varied” also redraws spreads and weights, and “tail” changes only the upper tail.</p>
    </details>`;
}

function rowOf(
  { targets, kind = "perfect", change = "shift" }: WorldEnvironment,
  index: number,
  edit: Edit,
): InterventionRow {
  const label = String(index + 1);
  // An environment goes with its last target.
  const replace = (changed: (environment: WorldEnvironment) => WorldEnvironment) =>
    edit(({ environments }) => ({
      environments: environments
        .map((environment, at) => (at === index ? changed(environment) : environment))
        .filter(({ targets }) => targets.length > 0),
    }));
  function act(action: string): void {
    const [kind, chosen] = action.split(" ") as [InterventionKind, Change];
    replace((latest) =>
      chosen === latest.change ? { ...latest, kind } : { targets: latest.targets, kind, change: chosen },
    );
  }
  return {
    label,
    targets,
    retarget: (changed) => replace((latest) => retargeted(latest, changed(latest.targets))),
    kind: select(`Kind of intervention ${label}`, ACTIONS, `${kind} ${change}`, act),
    remove: () => replace(() => ({ targets: [] })),
  };
}
