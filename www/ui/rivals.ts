import { AsyncDirective, directive } from "lit/async-directive.js";
import { batch } from "../api/batch.js";
import type { Status } from "../api/engine.js";
import type { Method, Report, Snapshot } from "../generated/unmix.js";
import type { Scene } from "./player.js";

/** Another method's run on a scene's data. It has no `status` while it waits for its turn. */
export interface Rival<LabView = Snapshot> {
  method: Method;
  status?: Status;
  view?: LabView;
  report?: Report;
  /** Its refusal, if it gave one. */
  error?: Error;
  /** How long it has computed. The main method's is `scene.session.milliseconds`. */
  milliseconds: number;
}

type Draw = (rivals: Rival[]) => unknown;

class Rivals extends AsyncDirective {
  #scene!: Scene<unknown>;
  #methods: Method[] = [];
  #draw!: Draw;
  /** By method, as JSON. */
  #known = new Map<string, Rival>();
  #race?: { entrants: string; controller: AbortController };

  render(scene: Scene<unknown>, methods: Method[], draw: Draw): unknown {
    if (scene.session !== this.#scene?.session) {
      this.#stop();
      this.#known.clear();
    }
    [this.#scene, this.#methods, this.#draw] = [scene, methods, draw];
    this.#enter();
    return this.#picture();
  }

  protected override disconnected(): void {
    this.#stop();
  }

  protected override reconnected(): void {
    this.#enter();
  }

  #stop(): void {
    this.#race?.controller.abort();
    this.#race = undefined;
  }

  #of(method: Method): Rival {
    return this.#known.get(JSON.stringify(method)) ?? { method, milliseconds: 0 };
  }

  #picture(): unknown {
    return this.#draw(this.#methods.map((method) => this.#of(method)));
  }

  #enter(): void {
    const entrants = JSON.stringify(this.#methods);
    const { step, done } = this.#scene.status;
    if (entrants === this.#race?.entrants || !this.isConnected || !(step > 0 || done)) return;
    this.#stop();
    this.#race = { entrants, controller: new AbortController() };
    const { signal } = this.#race.controller;
    this.#run(signal).catch((error) => signal.aborted || reportError(error));
  }

  async #run(signal: AbortSignal): Promise<void> {
    const methods = this.#methods.filter((method) => !this.#of(method).report && !this.#of(method).error);
    const update = ({ index, ...news }: Partial<Rival> & { index: number }) => {
      if (signal.aborted) return;
      const method = methods[index] as Method;
      this.#known.set(JSON.stringify(method), { ...this.#of(method), ...news });
      this.setValue(this.#picture());
    };
    const experiments = methods.map((method) => ({ ...this.#scene.experiment, method, queries: [] }));
    for await (const result of batch(experiments, { signal, onView: update })) update(result);
  }
}

const rivalsDirective = directive(Rivals);

/**
 * In a template, runs other methods on the scene's data and seed, and shows `draw` of them as they go.
 * They start with the scene's first step, and stop when another run takes its place or the template
 * goes. If only the list changes, finished ones keep their results.
 */
export function rivals<LabView = Snapshot>(
  scene: Scene<unknown>,
  methods: Method[],
  draw: (rivals: Rival<LabView>[]) => unknown,
): unknown {
  return rivalsDirective(scene, methods, draw as Draw);
}
