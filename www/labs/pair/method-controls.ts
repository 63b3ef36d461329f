import { html, type TemplateResult } from "lit";
import type { Desk } from "../../desk/lab.js";
import type { Base, Method } from "../../generated/unmix.js";
import { type Choices, select, slider } from "../../ui/controls.js";

type PairMethod = Extract<Method, { name: "cause-effect" | "carefl" | "realnvp" }>;

const METHODS: Record<PairMethod["name"], [title: string, summary: string]> = {
  "cause-effect": [
    "Fast flow (our default)",
    "Fits effect = curve(cause) + spread(cause) × noise both ways, with noise of any shape.",
  ],
  carefl: [
    "CAREFL (published)",
    "Trains a small neural flow each way, and compares them on a held-out fifth of the rows.",
  ],
  realnvp: [
    "RealNVP (three stacks)",
    "Trains a stack of coupling layers each way, and the usual stack that alternates between them.",
  ],
};
const BASES: Choices<Base> = [
  ["laplace", "Laplace"],
  ["gaussian", "Gaussian"],
];

export const methods = Object.keys(METHODS) as PairMethod["name"][];

export function methodControls(desk: Desk): TemplateResult {
  const method = desk.experiment.method as PairMethod;
  const choices = methods.map((name) => [name, METHODS[name][0]] as const);
  return html`${select("Method", choices, method.name, (name) => desk.change({ method: { name } }), "method")}
    <p class="hint">${METHODS[method.name][1]}</p>
    ${method.name === "cause-effect" ? "" : select("Base density", BASES, method.base, (base) => desk.change({ method: { ...method, base } }), "base")}`;
}

export function advancedControls(desk: Desk): TemplateResult {
  const method = desk.experiment.method as PairMethod;
  function option<M extends Method>(of: M, key: keyof M, label: string, stops: number[]): TemplateResult {
    return slider(
      label,
      stops,
      of[key] as number,
      (value) => desk.change({ method: { ...of, [key]: value } }),
      String(key),
    );
  }
  if (method.name === "cause-effect")
    return option(method, "steps", "Newton steps", [1, 2, 3, 5, 10, 15, 30, 50]);
  return html`
    ${option(method, "layers", "Layers", [1, 2, 3, 4, 5, 6, 8, 10, 12])}
    ${option(method, "width", "Hidden units", [2, 5, 10, 16, 24, 32, 48, 64])}
    ${
      method.name === "carefl"
        ? option(method, "epochs", "Most epochs", [10, 25, 50, 100, 200, 400, 750, 2000])
        : option(method, "steps", "Steps per stack", [100, 200, 400, 600, 1000, 1500, 3000, 6000])
    }
    ${option(method, "batch", "Batch size", [16, 32, 64, 128, 256, 512, 1024, 2048])}
    ${option(method, "learningRate", "Learning rate", [0.0001, 0.0003, 0.001, 0.002, 0.005, 0.01, 0.03, 0.1, 1, 10])}`;
}
