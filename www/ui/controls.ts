import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { number } from "./format.js";

// A control with an `id` can be chosen for an embed. Links hold these ids, so never rename one.

export type Choices<T> = readonly (readonly [value: T, text: string])[];

/** What a select or a slider can do. Its label holds this as `offer`, for the Sweep panel to read. */
export interface Control {
  label: string;
  choices: Choices<unknown>;
  value: unknown;
  change(value: unknown): void;
  isSlider: boolean;
}

export function select<T>(
  label: string,
  choices: Choices<T>,
  value: T,
  change: (value: T) => void,
  id?: string,
): TemplateResult {
  const onChange = ({ target }: Event) => {
    const choice = choices[(target as HTMLSelectElement).selectedIndex];
    if (choice) change(choice[0]);
  };
  const options = choices.map(
    ([choice, text]) => html`<option value=${choice} .selected=${live(choice === value)}>${text}</option>`,
  );
  const offer: Control = { label, choices, value, change, isSlider: false };
  return html`<label class="field" data-control=${id ?? nothing} .offer=${offer}><span>${label}</span><select aria-label=${label} @change=${onChange}>${options}</select></label>`;
}

/** A group of buttons, any number of which can be on. */
export function toggles<T>(
  label: string,
  choices: Choices<T>,
  chosen: T[],
  change: (value: T, isOn: boolean) => void,
): TemplateResult {
  const buttons = choices.map(([value, text]) => {
    const isOn = chosen.includes(value);
    return html`<button aria-pressed=${isOn} @click=${() => change(value, !isOn)}>${text}</button>`;
  });
  return html`<div class="toggles" role="group" aria-label=${label}>${buttons}</div>`;
}

/** A slider over a few round values. A value from a link joins them. It reports when it is let go. */
export function slider(
  label: string,
  round: number[],
  value: number,
  change: (value: number) => void,
  id?: string,
): TemplateResult {
  const stops = [...new Set([...round, value])].sort((a, b) => a - b);
  const chosen = ({ target }: Event) => stops[(target as HTMLInputElement).valueAsNumber] ?? value;
  const preview = (event: Event) => {
    (event.target as HTMLInputElement).labels?.[0]
      ?.querySelector("b")
      ?.replaceChildren(number(chosen(event)));
  };
  const offer: Control = {
    label,
    choices: stops.map((stop) => [stop, String(stop)]),
    value,
    change,
    isSlider: true,
  };
  return html`<label class="field" data-control=${id ?? nothing} .offer=${offer}>
    <span>${label} <b .textContent=${live(number(value))}></b></span>
    <input type="range" aria-label=${label} aria-valuetext=${number(value)} max=${stops.length - 1}
      .value=${live(String(stops.indexOf(value)))} @input=${preview} @change=${(event: Event) => change(chosen(event))} />
  </label>`;
}

/** A box for a number. An entry that is not one is put back. */
export function numberBox(label: string, value: number, change: (value: number) => void): TemplateResult {
  const onChange = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    if (Number.isFinite(input.valueAsNumber)) change(input.valueAsNumber);
    else input.valueAsNumber = value;
  };
  return html`<label class="field"><span>${label}</span>
    <input type="number" step="any" .value=${String(value)} @change=${onChange} />
  </label>`;
}

export function filePicker(
  text: string,
  open: (file: File) => void,
  accept = ".csv,.tsv,.txt,.dat,text/*",
): TemplateResult {
  const onChange = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    const file = input.files?.[0];
    if (file) open(file);
    // Lets the same file be picked again after it is corrected.
    input.value = "";
  };
  return html`<label class="picker">${text}<input type="file" accept=${accept} @change=${onChange} /></label>`;
}
