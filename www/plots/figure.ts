import { type Plot, type PlotOptions, plot } from "@observablehq/plot";
import { html, type TemplateResult } from "lit";

/** Describes a plot. It is called only when the plot is about to be drawn. */
export type Recipe = () => PlotOptions | Promise<PlotOptions>;

const waiting = new Set<FigureElement>();
let isDrawing = false;

/** Lets the browser paint and handle input. Unlike a timer's, a message's delay is never padded. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resume) => (port1.onmessage = resume)).finally(() => port1.close());
}

/** Draws one figure per task, and only in its latest state, so that the page never blocks. */
async function drawWaiting(): Promise<void> {
  if (isDrawing) return;
  isDrawing = true;
  for (const figure of waiting) {
    await nextTask();
    waiting.delete(figure);
    // One bad figure must not hold up the queue.
    await figure.draw().catch(reportError);
  }
  isDrawing = false;
}

/** A plot that fills its box. */
export class FigureElement extends HTMLElement {
  /** The plot on show, for turning pointer positions into values. */
  drawn?: Plot;
  #recipe?: Recipe;
  #size?: DOMRectReadOnly;
  #observer = new ResizeObserver(([entry]) => {
    this.#size = entry?.contentRect;
    this.#request();
  });

  set recipe(recipe: Recipe) {
    this.#recipe = recipe;
    this.#request();
  }

  connectedCallback(): void {
    this.#observer.observe(this);
  }

  disconnectedCallback(): void {
    this.#observer.disconnect();
  }

  async draw(): Promise<void> {
    if (!this.#recipe || !this.#size?.width || !this.isConnected) return;
    const svg = plot({ ...(await this.#recipe()), width: this.#size.width, height: this.#size.height });
    svg.setAttribute("aria-hidden", "true");
    this.replaceChildren(svg);
    this.drawn = svg;
  }

  #request(): void {
    waiting.add(this);
    void drawWaiting();
  }
}

customElements.define("unmix-figure", FigureElement);

export interface FigureOptions {
  caption: string | TemplateResult;
  /** What a screen reader says in place of the plot. */
  description: string;
  /** In pixels. Defaults to 220. */
  height?: number;
}

export function figure(
  recipe: Recipe,
  { caption, description, height = 220 }: FigureOptions,
): TemplateResult {
  return html`<figure>
    <unmix-figure role="img" aria-label=${description} style="height: ${height}px" .recipe=${recipe}></unmix-figure>
    <figcaption>${caption}</figcaption>
  </figure>`;
}
