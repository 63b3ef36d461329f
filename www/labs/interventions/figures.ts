import { html, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Scene } from "../../desk/player.js";
import { type Rival, rivals } from "../../desk/rivals.js";
import { comparison } from "./comparison.js";
import { dimensionPanels } from "./dimensions.js";
import "./published-table.js";
import "./sensitivity.js";
import { type Contender, methodOf, otherMethod, type Picture, type Umni } from "./types.js";
import "./walk.js";
import "./weights.js";

export function figures(scene: Scene<Picture>): TemplateResult {
  // A view has all that is drawn here, without a report's latents for every row.
  const race = () =>
    rivals<Picture>(scene, [otherMethod(scene.experiment)], ([rival]) => panels(scene, rival), "view");
  return html`<div class="panel unknown-targets">
    ${guard([scene], race)}
    <unmix-published-table class="card panel" data-panel="published" .gate=${scene.gate}></unmix-published-table>
    <unmix-sensitivity class="card panel" data-panel="sensitivity" .gate=${scene.gate}></unmix-sensitivity>
  </div>`;
}

function panels(scene: Scene<Picture>, rival?: Rival<Picture>): TemplateResult {
  const { method, view, status, error } = rival as Rival<Picture>;
  const contenders: Contender[] = [
    { name: methodOf(scene.experiment).name, view: scene.view, isDone: scene.status.done },
    { name: method.name as Umni["name"], view, isDone: status?.done ?? false, error },
  ];
  const paper = contenders.find(({ name }) => name === "umni-paper");
  return html`${comparison(scene, contenders)}
    <unmix-score-weights class="card panel" data-panel="weights" .scene=${scene} .searched=${paper?.view?.stages}></unmix-score-weights>
    <unmix-stage-walk class="card panel" data-panel="stages" .session=${scene.session} .contenders=${contenders}></unmix-stage-walk>
    ${guard([scene], () => dimensionPanels(scene.view))}`;
}
