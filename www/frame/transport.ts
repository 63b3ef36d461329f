import { html, type TemplateResult } from "lit";
import type { Player, Speed } from "../desk/player.js";
import { type Choices, select } from "../ui/controls.js";

const SPEEDS: Choices<Speed> = [
  ["slow", "Slow motion"],
  ["watch", "Normal speed"],
  ["full", "Full speed"],
];

export type Transport = Record<"run" | "pause" | "step" | "reset", () => unknown>;

export function transport(player: Player, lab: Transport, isReady: boolean): TemplateResult {
  const isRunning = player.state === "running";
  const { step = 0, total = 1 } = player.scene?.status ?? {};
  return html`
    <button class="primary" data-control="run" data-name="Run and pause" ?disabled=${!isReady} @click=${() => (isRunning ? lab.pause() : lab.run())}>${isRunning ? "Pause" : "Run"}</button>
    <button data-control="step" ?disabled=${!isReady} @click=${() => lab.step()}>Step</button>
    <button data-control="reset" ?disabled=${!isReady} @click=${() => lab.reset()}>Reset</button>
    <div class="progress" data-control="run">
      <progress aria-label="Training progress" max=${total} value=${step}></progress>
      <span class="hint">${step.toLocaleString("en")} of ${total.toLocaleString("en")} steps</span>
    </div>
    <div class="speed" data-control="speed">${select("Speed", SPEEDS, player.speed, (speed) => (player.speed = speed))}</div>`;
}
