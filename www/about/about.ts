// The fold in which a lab explains itself.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { Part } from "../ui/part.js";
import { math } from "./math.js";

export interface About {
  /** Paragraphs, each with the equations that it leads up to, as `math` reads them. */
  model: [text: string, ...equations: string[]][];
  assumptions: string[];
  plots: [name: string, meaning: string][];
  papers: Paper[];
}

interface Paper {
  authors: string;
  title: string;
  year: number;
  arxiv?: string;
}

@customElement("unmix-about")
export class AboutPanel extends Part {
  @property({ attribute: false }) about!: About;
  @state() private isOpen = false;

  protected override render(): TemplateResult {
    const onToggle = ({ target }: Event) => (this.isOpen = (target as HTMLDetailsElement).open);
    return html`<details @toggle=${onToggle}>
      <summary>How it works <span class="hint">The model, its assumptions, the plots and the papers</span></summary>
      ${this.isOpen ? explanation(this.about) : nothing}
    </details>`;
  }
}

function explanation({ model, assumptions, plots, papers }: About): TemplateResult {
  const step = ([text, ...equations]: About["model"][number]) =>
    html`<p>${text}</p>${equations.length ? html`<p class="about-equations">${equations.map(math)}</p>` : nothing}`;
  return html`<div class="about-columns">
    <div>
      <h3>The model</h3>
      ${model.map(step)}
      <h3>What it assumes</h3>
      <ul>${assumptions.map((text) => html`<li>${text}</li>`)}</ul>
    </div>
    <div>
      <h3>Reading the plots</h3>
      ${plots.map(([name, meaning]) => html`<p><b>${name.endsWith("?") ? name : `${name}.`}</b> ${meaning}</p>`)}
      <h3>Further reading</h3>
      <ul>${papers.map(citation)}</ul>
    </div>
  </div>`;
}

function citation({ authors, year, title, arxiv }: Paper): TemplateResult {
  const link = html`<a href="https://arxiv.org/abs/${arxiv}" target="_blank" rel="noreferrer">arXiv:${arxiv}</a>`;
  return html`<li>${authors} (${year}). <cite>${title}</cite>. ${arxiv ? link : nothing}</li>`;
}
