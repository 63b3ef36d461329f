import { html, type TemplateResult } from "lit";
import { type Choices, select } from "./controls.js";
import type { Player, Speed } from "./player.js";

const SPEEDS: Choices<Speed> = [
  ["slow", "Slow motion"],
  ["watch", "Normal speed"],
  ["full", "Full speed"],
];

/** Run, pause, step and reset. `load` puts the experiment back to its first step. */
export function transport(
  player: Player,
  load: (autorun: boolean) => void,
  isReady: boolean,
): TemplateResult {
  const isRunning = player.state === "running";
  const { step = 0, total = 1 } = player.scene?.status ?? {};
  function runOrPause(): void {
    if (isRunning) player.pause();
    else if (player.canAdvance) player.play();
    else load(true);
  }
  function stepOnce(): void {
    if (!player.canAdvance) load(false);
    player.step();
  }
  return html`
    <button class="primary" ?disabled=${!isReady} @click=${runOrPause}>${isRunning ? "Pause" : "Run"}</button>
    <button ?disabled=${!isReady} @click=${stepOnce}>Step</button>
    <button ?disabled=${!isReady} @click=${() => load(false)}>Reset</button>
    <div class="progress">
      <progress aria-label="Training progress" max=${total} value=${step}></progress>
      <span class="hint">${step.toLocaleString("en")} of ${total.toLocaleString("en")} steps</span>
    </div>
    <div class="speed">${select("Speed", SPEEDS, player.speed, (speed) => (player.speed = speed))}</div>`;
}
