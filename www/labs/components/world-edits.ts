import { edgesAmong } from "../../desk/design-controls.js";
import type { World, WorldEnvironment } from "../../generated/unmix.js";
import { latentNames } from "../../ui/names.js";

/** With every default filled in. */
export type FullWorld = World & Required<Omit<World, "edgeChance" | "leastWeight">> & { kind: "world" };

/** New latents come with an intervention each, and those that go take their edges and interventions along. */
export function resized(world: FullWorld, count: number): Partial<World> {
  const names = latentNames(count);
  const kept = world.environments
    .map((environment) =>
      retargeted(
        environment,
        environment.targets.filter((name) => names.includes(name)),
      ),
    )
    .filter(({ targets }) => targets.length > 0);
  const added = names.slice(world.latents).map((name) => ({ targets: [name] }));
  return { latents: count, graph: edgesAmong(names, world.graph), environments: [...kept, ...added] };
}

/** Aims at the first of the latents that are intervened on least. */
export function withAnotherEnvironment({ latents, environments }: FullWorld): Partial<World> {
  const hits = (name: string) => environments.filter(({ targets }) => targets.includes(name)).length;
  const targets = latentNames(latents)
    .sort((one, other) => hits(one) - hits(other))
    .slice(0, 1);
  return { environments: [...environments, { targets }] };
}

/** Shifts and spreads that were set by hand belong to one list of targets, so they go with it. */
export function retargeted(environment: WorldEnvironment, targets: string[]): WorldEnvironment {
  const { kind, change } = environment;
  return String(targets) === String(environment.targets) ? environment : { targets, kind, change };
}
