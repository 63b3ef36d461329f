// Every preset, by lab.
import { html, nothing, type TemplateResult } from "lit";
import type { Lab } from "../desk/lab.js";
import type { Preset } from "../generated/unmix.js";
import { labs, presetsOf } from "../labs/index.js";
import { diagram } from "./diagrams.js";

/** A fragment that starts like this, and goes on with a preset's name, opens that preset. */
export const EXAMPLE = "#example=";

export function shelves(): TemplateResult[] {
  return labs.map(shelf);
}

function shelf(lab: Lab): TemplateResult {
  const presets = presetsOf(lab);
  const [working, breaking] = [false, true].map((kind) =>
    presets.filter(({ breaks = false }) => breaks === kind),
  ) as [Preset[], Preset[]];
  const featured = [...working.slice(0, 2), ...breaking.slice(0, 1)];
  const others = presets.filter((preset) => !featured.includes(preset));
  return html`<div class="shelf">
    <div>
      ${diagram(presets[0]?.name ?? "")}
      <h3>${lab.title}</h3>
      <p>${lab.introduction}</p>
    </div>
    <div>
      <ul class="tiles">${featured.map(tile)}</ul>
      <details>
        <summary>${others.length} more examples</summary>
        <ul class="tiles">${others.map(tile)}</ul>
      </details>
    </div>
  </div>`;
}

function tile({ name, title, lesson, breaks }: Preset): TemplateResult {
  return html`<li class="tile">
    <a href=${EXAMPLE + name}>${title}</a>
    <p>${lesson}</p>
    ${breaks ? html`<span class="tag">Shows a limit</span>` : nothing}
  </li>`;
}
