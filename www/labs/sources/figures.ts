import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Desk } from "../../desk/lab.js";
import type { Scene } from "../../desk/player.js";
import { effectPanels } from "./effects.js";
import { densityPanel, mixingPanel } from "./learned.js";
import { comparedPanel, curvePanel } from "./misfit.js";
import { mixturePanels } from "./mixture.js";
import { sensorPanels } from "./sensors.js";
import { seriesPanels } from "./series.js";
import type { Picture } from "./tasks.js";

export function figures(scene: Scene<Picture>, desk: Desk): TemplateResult {
  return html`<div class="figures">${keyed(scene.view.task, panels(scene, desk))}</div>`;
}

function panels(scene: Scene<Picture>, desk: Desk): TemplateResult {
  const { view } = scene;
  if (view.task === "measurement-error") return sensorPanels(scene);
  if (view.task === "subsampled") return seriesPanels(scene);
  return html`
    ${view.task === "common-cause" ? effectPanels(scene) : mixturePanels(scene, desk)}
    ${densityPanel(view)} ${curvePanel(scene)}
    ${mixingPanel(view, view.findings.sources?.compared.length ? "double" : "wide")} ${comparedPanel(view)}`;
}
