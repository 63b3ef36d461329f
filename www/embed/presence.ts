import type { ReactiveController, ReactiveControllerHost } from "lit";

/** Follows whether anyone can see an element: it is on screen, in the front tab, and on the current slide. */
export class Presence implements ReactiveController {
  isSeen = false;

  #host: HTMLElement;
  #onChange: () => void;
  #isOnScreen = false;
  #isOffSlide = false;
  #waiting: (() => void)[] = [];
  #listening?: AbortController;
  #observer = new IntersectionObserver((entries) => {
    this.#isOnScreen = entries.at(-1)?.isIntersecting ?? false;
    // reveal.js stops every frame, but starts only those marked data-autoplay.
    if (this.#isOnScreen) this.#isOffSlide = false;
    this.#update();
  });

  constructor(host: ReactiveControllerHost & HTMLElement, onChange: () => void) {
    [this.#host, this.#onChange] = [host, onChange];
    host.addController(this);
  }

  /** Resolves at once if the element is seen, and otherwise when it next is. */
  async seen(): Promise<void> {
    if (!this.isSeen) await new Promise<void>((resume) => this.#waiting.push(resume));
  }

  hostConnected(): void {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    const onMessage = ({ source, data }: MessageEvent) => {
      if (source === parent && (data === "slide:start" || data === "slide:stop"))
        this.#onSlide(data === "slide:start");
    };
    this.#observer.observe(this.#host);
    document.addEventListener("visibilitychange", () => this.#update(), { signal });
    addEventListener("message", onMessage, { signal });
    for (const use of ["pointerdown", "keydown"])
      this.#host.addEventListener(use, () => this.#onSlide(true), { signal });
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
    this.#listening?.abort();
  }

  #onSlide(isCurrent: boolean): void {
    this.#isOffSlide = !isCurrent;
    this.#update();
  }

  #update(): void {
    const isSeen = this.#isOnScreen && !this.#isOffSlide && !document.hidden;
    if (isSeen === this.isSeen) return;
    this.isSeen = isSeen;
    this.#onChange();
    if (isSeen) for (const resume of this.#waiting.splice(0)) resume();
  }
}
