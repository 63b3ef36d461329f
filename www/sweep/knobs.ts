// What a lab can vary. It is read off the lab's own controls, so a value means what it would there.
import { html, render } from "lit";
import type { Desk, Lab } from "../desk/lab.js";
import type { Axis, Experiment } from "../generated/unmix.js";
import type { Control } from "../ui/controls.js";
import { axisBetween, changesTo } from "./paths.js";

export interface Knob {
  title: string;
  isNumeric: boolean;
  /** The labels of the control's stops or choices. */
  labels: string[];
  suggested: string[];
  /** A slider takes any numbers as labels. */
  axis(labels: string[]): Axis;
}

const SUGGESTED_CHOICES = 3;
/** In stops from a slider's value. Most lie below it, where runs tend to be quicker. */
const SUGGESTED_STEPS = [0, -2, -4, 2, -1, 1, -3, 3, 4];
const SUGGESTED_NUMBERS = 5;

export function knobsOf(lab: Lab, real: Desk): Knob[] {
  const { experiment } = real;
  let changed: Experiment | undefined;
  const ignore = () => {};
  const change: Desk["change"] = (changes) => {
    changed = { ...experiment, ...(typeof changes === "function" ? changes(experiment) : changes) };
  };
  const desk = { ...real, change, useTable: ignore, ask: ignore, race: ignore };
  const sheet = document.createDocumentFragment();
  const controls = [lab.dataControls(desk), lab.methodControls(desk), lab.advancedControls(desk)];
  render(html`${controls}`, sheet, { isConnected: false });

  function knobOf(control: Control): Knob {
    const outcomeOf = (value: unknown): Experiment | undefined => {
      changed = undefined;
      if (value === control.value) return experiment;
      control.change(value);
      return changed;
    };
    // Left out are a blank drawing pad, and choices that only open a table or an editor.
    const choices = control.choices.filter(([value]) => {
      const outcome = outcomeOf(value);
      if (!outcome || outcome === experiment) return outcome !== undefined;
      const isBlank = outcome.data.kind === "drawn" && experiment.data.kind !== "drawn";
      return !isBlank && changesTo(experiment, outcome).length > 0;
    });
    const valueAt = (label: string) =>
      control.isSlider ? Number(label) : choices.find(([, text]) => text === label)?.[0];
    const outcomesOf = (labels: string[]) => labels.map((label) => outcomeOf(valueAt(label)) ?? experiment);
    const labels = choices.map(([, text]) => text);
    return {
      title: control.label,
      isNumeric: control.isSlider,
      labels,
      suggested: suggest({ ...control, choices }, real).map((at) => labels[at] as string),
      axis: (wanted) => {
        const chosen = control.isSlider ? wanted : labels.filter((label) => wanted.includes(label));
        const settings = axisBetween(experiment, outcomesOf(chosen), outcomesOf(labels));
        return { ...settings, title: control.label, labels: chosen };
      },
    };
  }

  const fields = [...sheet.querySelectorAll<HTMLLabelElement & { offer?: Control }>("label")];
  return fields
    .flatMap(({ offer }) => (offer ? knobOf(offer) : []))
    .filter(({ labels }) => labels.length > 1);
}

/** The positions of the choices to start with. Among methods, those of a race come first. */
function suggest({ choices, value, isSlider }: Control, { rivals }: Desk): number[] {
  const current = choices.findIndex(([choice]) => choice === value);
  const raced = rivals.map(({ name }) => choices.findIndex(([choice]) => choice === name));
  const wanted = isSlider
    ? SUGGESTED_STEPS.map((step) => current + step)
    : [current, ...raced, ...choices.keys()];
  const positions = [...new Set(wanted)].filter((at) => at in choices);
  return positions.slice(0, isSlider ? SUGGESTED_NUMBERS : SUGGESTED_CHOICES).sort((a, b) => a - b);
}

/** The knob that can edit an axis, which may have come from a link. */
export function knobFor(axis: Axis, knobs: Knob[]): Knob | undefined {
  return knobs.find((knob) =>
    axis.title
      ? knob.title === axis.title &&
        (knob.isNumeric || labelsOf(axis).every((one) => knob.labels.includes(one)))
      : knob.isNumeric &&
        !axis.labels &&
        axis.setting !== undefined &&
        knob.axis([]).setting === axis.setting,
  );
}

export function labelsOf({ labels, values }: Axis): string[] {
  return labels ?? values.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
}
