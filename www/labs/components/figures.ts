import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Desk } from "../../desk/lab.js";
import type { Scene } from "../../desk/player.js";
import "./intervene.js";
import { likelihoodPanel } from "./likelihood.js";
import "./mechanisms.js";
import { recoveryPanel } from "./recovery.js";
import "./spurious.js";
import { theoryPanel } from "./theory.js";
import type { Picture } from "./types.js";
import "./untangling.js";

export function figures(scene: Scene<Picture>, desk: Desk): TemplateResult {
  const { view, report, session } = scene;
  return html`<div class="figures">
    <unmix-untangling class="figures wide" data-one-legend .scene=${scene}></unmix-untangling>
    ${guard([session, report], () => theoryPanel(view))}
    ${scene.isConcealed ? nothing : html`<unmix-spurious class="card panel wide" data-panel="spurious" hidden .session=${session}></unmix-spurious>`}
    ${guard([scene], () => html`<div class="halves wide">${recoveryPanel(view)} ${likelihoodPanel(scene)}</div>`)}
    ${view.recovery?.mechanisms.length || report ? html`<unmix-mechanisms class="card panel wide" data-panel="mechanisms" .scene=${scene}></unmix-mechanisms>` : nothing}
    ${
      report
        ? html`<unmix-intervene class="card panel wide" data-panel="what-if" .scene=${scene} .query=${desk.experiment.queries?.[0]} .onAsk=${desk.ask}></unmix-intervene>`
        : nothing
    }
  </div>`;
}
