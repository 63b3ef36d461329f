// The frame that all labs share: the settings at the side, and the run on the stage.
import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import "../about/about.js";
import { exerciseCard, titleCard } from "../embed/captions.js";
import "../exports/panel.js";
import type { Desk } from "../desk/lab.js";
import { presetsOf } from "../labs/index.js";
import "../share/dialog.js";
import { sweepPanel } from "../sweep/panel.js";
import { tablePanel } from "../tables/panel.js";
import { trustPanel } from "../trust/panel.js";
import type { LabElement } from "./lab-element.js";
import { backendLine, errorBox, verdictCard } from "./messages.js";
import { navigation } from "./navigation.js";
import { presetPicker, settingsPanel } from "./settings.js";
import { transport } from "./transport.js";
import type { Workbench } from "./workbench.js";

/** What the reader can open and close. */
export type Fold = "settings" | "share" | "export";

interface Frame {
  element: LabElement;
  bench: Workbench;
  desk: Desk;
  isConcealed: boolean;
  isOpen: Partial<Record<Fold, boolean>>;
  toggle(fold: Fold): void;
}

export function frame(parts: Frame): TemplateResult {
  const { element, bench, desk, isOpen, toggle } = parts;
  const { lab, look } = bench;
  return html`${titleCard(look)} ${look.embed ? nothing : navigation(lab, (other) => void bench.openLab(other))}
    <div class="frame" ?data-strip=${Boolean(look.controls)} ?data-chosen=${Boolean(look.panels)}>
      ${side(parts)} ${stage(parts)}
    </div>
    <unmix-share .open=${Boolean(isOpen.share)} .experiment=${desk.experiment} .table=${desk.table} .report=${element.report}
      .rivals=${bench.origin.rivals} .sweep=${bench.sweep} .look=${look} .heading=${lab.title} @close=${() => toggle("share")}></unmix-share>`;
}

function side({ element, bench, desk, isOpen, toggle }: Frame): TemplateResult {
  const { lab, origin } = bench;
  const openTable = (file: File) => void bench.openTable(file);
  return html`<div class="side card">
    <h2 data-panel="introduction" data-name="Introduction">${lab.title}</h2>
    <p class="hint" data-panel="introduction">${lab.introduction}</p>
    ${presetPicker(presetsOf(lab), origin.preset, ({ name }) => void element.openPreset(name))}
    <button class="fold" aria-expanded=${Boolean(isOpen.settings)} @click=${() => toggle("settings")}>Data and method</button>
    <div class="settings" ?data-open=${isOpen.settings}>${settingsPanel(lab, desk, openTable)}</div>
  </div>`;
}

function stage({ element, bench, desk, isConcealed, isOpen, toggle }: Frame): TemplateResult {
  const { lab, look, origin, player, incoming } = bench;
  const { scene } = desk;
  const prompt = lab.prompt(desk.experiment);
  // A sweep's settings and scores would give an exercise away.
  const sweep = isConcealed || prompt ? nothing : sweepPanel(bench, desk, element.address);
  return html`<div class="stage">
    <div class="card bar">
      ${transport(player, element, !prompt)}
      <button class="share" data-control="share" aria-haspopup="dialog" @click=${() => toggle("share")}>Share</button>
      <button data-control="export" ?disabled=${isConcealed} aria-expanded=${Boolean(isOpen.export)} @click=${() => toggle("export")}>Export</button>
      ${backendLine(player)}
      ${isOpen.export && !isConcealed ? html`<unmix-export .session=${player.finishedSession}></unmix-export>` : nothing}
    </div>
    ${incoming ? html`<p class="card" role="status">Reading “${incoming.name}”…</p>` : nothing}
    ${player.error ? errorBox(player, { desk, openTable: (file) => void bench.openTable(file) }) : nothing}
    ${prompt ? html`<p class="card verdict">${prompt}</p>` : verdictCard(lab, player, scene, origin)}
    ${look.exercise ? exerciseCard(isConcealed, () => element.reveal(isConcealed)) : nothing}
    ${tablePanel(desk, lab.tables)}
    <unmix-about class="card" data-panel="about" data-name="How it works" .about=${lab.about}></unmix-about>
    <div class="panels">
      ${bench.leadsWithSweep ? sweep : nothing}
      ${scene ? keyed(isConcealed, lab.figures(scene, desk)) : nothing}
      ${trustPanel(player)}
      ${bench.leadsWithSweep ? nothing : sweep}
    </div>
  </div>`;
}
