import type { Status, Stride } from "../api/engine.js";
import { type ReportOptions, Session } from "../api/session.js";
import type { Experiment, Report, Snapshot } from "../generated/unmix.js";
import { prefersStill } from "../ui/motion.js";

export type State = "idle" | "running" | "paused" | "done" | "error";
export type Speed = keyof typeof PACES;

/** How far to advance between pictures, and the least time that each stays up. */
const PACES = {
  slow: { stride: {}, milliseconds: 300 },
  watch: { stride: { milliseconds: 60, share: 1 / 30 }, milliseconds: 30 },
  full: { stride: { milliseconds: 60 }, milliseconds: 0 },
} satisfies Record<string, { stride: Stride; milliseconds: number }>;

/** Pictures take time from the fit, so at full speed they are this far apart. */
const HURRIED_PICTURE_MILLISECONDS = 500;

/** One moment of a run, with all that is needed to draw it. */
export interface Scene<LabView = Snapshot> {
  experiment: Experiment;
  session: Session;
  status: Status;
  view: LabView;
  report?: Report;
  /** Resolves when the lab is not held. Give it to a batch, so that it pauses with the lab. */
  gate(): Promise<void>;
  /** Whether the run is at full speed and unfinished, so that other work should leave it its cores. */
  isHurried: boolean;
  /** Whether an exercise has taken the truth out. Whatever else a panel asks for must not show it either. */
  isConcealed?: boolean;
}

/** Runs, pauses, steps and resets experiments. After a failure it shows the last good scene. */
export class Player {
  state: State = "idle";
  speed: Speed = prefersStill() ? "full" : "watch";
  scene?: Scene;
  error?: unknown;

  #onChange: () => void;
  /** The session of the latest request. It is absent while that starts, and once it has failed. */
  #session?: Session;
  #experiment!: Experiment;
  #finished?: Scene;
  #open = new Set<Session>();
  #request = 0;
  #hold?: { over: Promise<void>; end(): void };
  /** Whether the run is paused only because it is held. */
  #resumes = false;
  #reportOptions?: ReportOptions;
  #shownAt = 0;
  #work: Promise<void> = Promise.resolve();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Resolves when the lab is not held. */
  readonly gate = async (): Promise<void> => this.#hold?.over;

  /** Whether the scene is that of the latest request, and has steps to go. */
  get canAdvance(): boolean {
    return this.#session !== undefined && !this.#session.status.done;
  }

  /** Whether the scene is left over from an earlier request. */
  get isStale(): boolean {
    return this.scene !== undefined && this.scene.session !== this.#session;
  }

  /** That of the latest request, once it has run to its end. */
  get finishedSession(): Session | undefined {
    return this.#session?.status.done ? this.#session : undefined;
  }

  /** Shows an experiment at its first step, and goes on to run it if `autorun` is set. */
  load(experiment: Experiment, autorun: boolean, reportOptions?: ReportOptions): void {
    this.#reportOptions = reportOptions;
    const request = this.#abandon();
    this.#enter(autorun ? "running" : "idle");
    this.#enqueue(async () => {
      const session = await Session.start(experiment);
      this.#open.add(session);
      if (request !== this.#request) return;
      [this.#session, this.#experiment, this.#shownAt] = [session, experiment, performance.now()];
      // In a hurry, the last run's picture stays up until this one has something to show.
      if (!this.scene || !this.#isHurried) await this.#show(session);
    });
    if (autorun) this.play();
  }

  /** A held run pauses, and goes on when it is let go. */
  hold(isHeld: boolean): void {
    if (isHeld === Boolean(this.#hold)) return;
    this.#hold?.end();
    let end = () => {};
    this.#hold = isHeld ? { over: new Promise((resume) => (end = resume)), end } : undefined;
    if (isHeld ? this.state === "running" : this.state === "paused" && this.#resumes) this.play();
  }

  play(): void {
    this.#resumes = Boolean(this.#hold);
    this.#enter(this.#resumes ? "paused" : "running");
    const request = this.#request;
    this.#enqueue(async () => {
      while (this.state === "running" && request === this.#request) {
        const { stride, milliseconds } = PACES[this.speed];
        const dwell = milliseconds && new Promise((resume) => setTimeout(resume, milliseconds));
        if (!(await this.#advance(stride))) return;
        await dwell;
      }
    });
  }

  pause(): void {
    this.#resumes = false;
    this.#enter("paused");
  }

  step(): void {
    this.pause();
    this.#enqueue(() => this.#advance({}));
  }

  /** Shows nothing. */
  clear(): void {
    this.#abandon();
    this.scene = this.#finished = undefined;
    this.#enter("idle");
    this.#closeUnused();
  }

  /** Reports a failure outside the run, such as a damaged link. A run under way pauses. */
  complain(error: unknown): void {
    this.#enter("error", error);
  }

  #abandon(): number {
    this.#session = undefined;
    return ++this.#request;
  }

  #enter(state: State, error?: unknown): void {
    this.state = state;
    this.error = error;
    this.#onChange();
  }

  /** Tasks go one at a time, and those of an abandoned request are skipped. */
  #enqueue(task: () => Promise<unknown>): void {
    const request = this.#request;
    this.#work = this.#work.then(async () => {
      try {
        if (request === this.#request) await task();
      } catch (error) {
        if (request !== this.#request) return;
        this.#abandon();
        this.scene = this.#finished ?? this.scene;
        this.complain(error);
      } finally {
        this.#closeUnused();
      }
    });
  }

  /** Gives whether there is more to do. */
  async #advance(stride: Stride): Promise<boolean> {
    const session = this.#session;
    if (!session) return false;
    await session.advance(stride);
    if (session !== this.#session) return false;
    if (this.#isHurried && performance.now() < this.#shownAt + HURRIED_PICTURE_MILLISECONDS) return true;
    if (this.#isHurried && prefersStill() && this.scene?.session === session) {
      this.scene = { ...this.scene, status: session.status, isHurried: true };
      this.#shownAt = performance.now();
      this.#onChange();
    } else await this.#show(session);
    return this.canAdvance;
  }

  get #isHurried(): boolean {
    return this.speed === "full" && this.state === "running" && this.canAdvance;
  }

  async #show(session: Session): Promise<void> {
    const [{ status }, experiment] = [session, this.#experiment];
    const [view, report] = await Promise.all([
      session.view(),
      status.done ? session.report(this.#reportOptions) : undefined,
    ]);
    if (session !== this.#session) return;
    this.scene = { experiment, session, status, view, report, gate: this.gate, isHurried: this.#isHurried };
    this.#shownAt = performance.now();
    if (report) this.#finished = this.scene;
    this.#enter(report && this.state !== "error" ? "done" : this.state, this.error);
  }

  #closeUnused(): void {
    const used = [this.#session, this.scene?.session, this.#finished?.session];
    for (const session of this.#open) {
      if (!used.includes(session) && this.#open.delete(session)) void session.close();
    }
  }
}
