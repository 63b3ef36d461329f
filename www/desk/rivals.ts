import { AsyncDirective, directive } from "lit/async-directive.js";
import { batch, type Wanted } from "../api/batch.js";
import type { Status } from "../api/engine.js";
import { cores } from "../api/platform.js";
import type { Method, Report, Snapshot } from "../generated/unmix.js";
import { prefersStill } from "../ui/motion.js";
import { conceal } from "./conceal.js";
import type { Scene } from "./player.js";

/** Another method's run on a scene's data. It has no `status` until it has started. */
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
  #want!: Wanted;
  /** By method, as JSON. */
  #runs = new Map<string, { rival: Rival; controller: AbortController }>();

  render(scene: Scene<unknown>, methods: Method[], draw: Draw, want: Wanted): unknown {
    if (scene.session !== this.#scene?.session) this.#keepOnly([]);
    [this.#scene, this.#methods, this.#draw, this.#want] = [scene, methods, draw, want];
    this.#keepOnly(methods);
    if (this.isConnected) this.reconnected();
    return this.#picture();
  }

  protected override disconnected(): void {
    this.#keepOnly([]);
  }

  protected override reconnected(): void {
    const { status, session, isHurried } = this.#scene;
    const mustWait = isHurried && session.workers + this.#methods.length >= cores();
    for (const method of (status.step > 0 || status.done) && !mustWait ? this.#methods : []) {
      if (!this.#runs.has(JSON.stringify(method))) void this.#run(method);
    }
  }

  #keepOnly(methods: Method[]): void {
    const kept = methods.map((method) => JSON.stringify(method));
    for (const [key, { controller }] of this.#runs) {
      if (!kept.includes(key) && this.#runs.delete(key)) controller.abort();
    }
  }

  #picture(): unknown {
    const rivalOf = (method: Method) => this.#runs.get(JSON.stringify(method))?.rival;
    const all = this.#methods.map((method) => rivalOf(method) ?? { method, milliseconds: 0 });
    return this.#draw(this.#scene.isConcealed ? all.map(conceal) : all);
  }

  /** Each is a batch of its own, so that it can be stopped alone. */
  async #run(method: Method): Promise<void> {
    const run = { rival: { method, milliseconds: 0 } as Rival, controller: new AbortController() };
    this.#runs.set(JSON.stringify(method), run);
    const { signal } = run.controller;
    const update = (news: Partial<Rival>) => {
      const isMoving = news.status?.done === false && run.rival.view && !news.error;
      if (isMoving && prefersStill()) return;
      run.rival = { ...run.rival, ...news };
      if (!signal.aborted) this.setValue(this.#picture());
    };
    const experiment = { ...this.#scene.experiment, method, queries: [] };
    const { gate } = this.#scene;
    try {
      for await (const result of batch([experiment], { want: this.#want, signal, onView: update, gate }))
        update(result);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
}

const rivalsDirective = directive(Rivals);

/**
 * In a template, runs other methods on the scene's data and seed, and shows `draw` of them as they go.
 * They start with the scene's first step, or with its last if it is hurried and cores are short. They stop
 * when another run takes its place or the template goes. If only the list changes, those that stay on it
 * carry on. Where only a "view" is wanted, they make no report.
 */
export function rivals<LabView = Snapshot>(
  scene: Scene<unknown>,
  methods: Method[],
  draw: (rivals: Rival<LabView>[]) => unknown,
  want: Wanted = "report",
): unknown {
  return rivalsDirective(scene, methods, draw as Draw, want);
}
