import { html, nothing, type TemplateResult } from "lit";
import type { Axis } from "../generated/unmix.js";
import { type Choices, select, toggles } from "../ui/controls.js";
import { shorten } from "../ui/format.js";
import { type Knob, knobFor, labelsOf } from "./knobs.js";

const [NONE, LINKED] = [-1, -2];

/** Chooses a setting and its values. An axis from a link that no control matches is shown as it is. */
export function axisPicker(
  label: string,
  knobs: Knob[],
  axis: Axis | undefined,
  change: (axis?: Axis) => void,
): TemplateResult {
  const knob = axis && knobFor(axis, knobs);
  const choices: Choices<number> = [
    [NONE, "None"],
    ...(axis && !knob
      ? [[LINKED, shorten(axis.title ?? axis.setting ?? "The link’s cases", 40)] as const]
      : []),
    ...knobs.map(({ title }, at) => [at, title] as const),
  ];
  const chosen = knob ? knobs.indexOf(knob) : axis ? LINKED : NONE;
  return html`<div class="sweep-axis">
    ${select(label, choices, chosen, (at) => change(knobs[at]?.axis(knobs[at].suggested)))}
    ${axis ? valuesOf(axis, knob, change) : nothing}
  </div>`;
}

function valuesOf(axis: Axis, knob: Knob | undefined, change: (axis: Axis) => void): TemplateResult {
  const labels = labelsOf(axis);
  if (!knob) return html`<p class="hint">${shorten(labels.join(", "), 200)}</p>`;
  const name = `Values of ${knob.title}`;
  if (!knob.isNumeric) {
    const toggle = (label: string, isOn: boolean) =>
      change(knob.axis(isOn ? [...labels, label] : labels.filter((other) => other !== label)));
    return toggles(
      name,
      knob.labels.map((label) => [label, label] as const),
      labels,
      toggle,
    );
  }
  // An entry that is not a list of numbers is put back.
  const onChange = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    const words = input.value.replaceAll("−", "-").match(/[^\s,;]+/g) ?? [];
    const numbers = [...new Set(words.map(Number))].sort((a, b) => a - b);
    const isList = numbers.length > 0 && numbers.every(Number.isFinite);
    input.value = (isList ? numbers : labels).join(", ");
    if (isList) change(knob.axis(numbers.map(String)));
  };
  return html`<label class="field"><span>Values</span>
    <input aria-label=${name} .value=${labels.join(", ")} @change=${onChange} />
  </label>`;
}
