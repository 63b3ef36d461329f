import type { ReactiveControllerHost } from "lit";

/** Asks the engine one question at a time and skips all but the latest, so that a drag builds no backlog. */
export class Asker<Reply> {
  /** The latest reply. It stays while the next is on its way. */
  reply?: Reply;
  /** Why the latest question got none. */
  problem = "";

  #host: ReactiveControllerHost;
  #next?: () => Promise<Reply>;
  #isBusy = false;
  #round = 0;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  ask(question: () => Promise<Reply>): void {
    this.#next = question;
    if (!this.#isBusy) void this.#work();
  }

  /** Drops the reply, and any that is on its way. */
  forget(): void {
    this.#round++;
    this.reply = this.#next = undefined;
    this.problem = "";
  }

  async #work(): Promise<void> {
    this.#isBusy = true;
    while (this.#next) {
      const [question, round] = [this.#next, this.#round];
      this.#next = undefined;
      const outcome = await question().then(
        (reply) => ({ reply, problem: "" }),
        (error: Error) => ({ problem: error.message }),
      );
      if (round === this.#round) Object.assign(this, outcome);
      this.#host.requestUpdate();
    }
    this.#isBusy = false;
  }
}
