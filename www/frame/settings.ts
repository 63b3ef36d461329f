import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { freshSeed } from "../api/seeds.js";
import type { Desk, Lab } from "../desk/lab.js";
import type { BackendChoice, Preset } from "../generated/unmix.js";
import { tableIntake } from "../tables/intake.js";
import { type Choices, numberBox, select } from "../ui/controls.js";

const BACKENDS: Choices<BackendChoice> = [
  ["auto", "Whichever is faster"],
  ["cpu", "CPU"],
  ["gpu", "GPU"],
];

export function presetPicker(
  gallery: Preset[],
  current: Preset | undefined,
  open: (preset: Preset) => void,
): TemplateResult {
  const onChange = ({ target }: Event) => {
    const preset = gallery.find(({ name }) => name === (target as HTMLSelectElement).value);
    if (preset) open(preset);
  };
  const options = (breaking: boolean) =>
    gallery
      .filter(({ breaks = false }) => breaks === breaking)
      .map(
        (preset) =>
          html`<option value=${preset.name} .selected=${live(preset === current)}>${preset.title}</option>`,
      );
  return html`<label class="field" data-control="example"><span>Example</span>
      <select aria-label="Example" @change=${onChange}>
        <option value="" disabled hidden .selected=${live(!current)}>Choose an example…</option>
        <optgroup label="See it work">${options(false)}</optgroup>
        <optgroup label="Break it">${options(true)}</optgroup>
      </select>
    </label>
    ${current ? html`<p class="lesson" data-panel="lesson" data-name="The example’s lesson">${current.lesson}</p>` : nothing}`;
}

export function settingsPanel(lab: Lab, desk: Desk, openTable: (file: File) => void): TemplateResult {
  const { seed = 0, backend = "auto" } = desk.experiment;
  return html`
    <h3>The world</h3>
    <div class="world">${lab.dataControls(desk)}</div>
    <div class="row" data-control="seed">
      ${numberBox("Seed", seed, (seed) => desk.change({ seed }))}
      <button @click=${async () => desk.change({ seed: await freshSeed() })}>New seed</button>
    </div>
    <div class="embed-group" data-control="table" data-name="Open a table">${tableIntake(lab.tables, openTable)}</div>
    <h3>The method</h3>
    ${lab.methodControls(desk)}
    <details>
      <summary>Advanced</summary>
      ${lab.advancedControls(desk)}
      ${select("Run on", BACKENDS, backend, (backend) => desk.change({ backend }), "backend")}
    </details>`;
}
