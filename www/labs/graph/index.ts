import { html, nothing, type TemplateResult } from "lit";
import type { Desk, Lab } from "../../desk/lab.js";
import type { Scene } from "../../desk/player.js";
import type { Report } from "../../generated/unmix.js";
import { about } from "./about.js";
import { dataControls } from "./data-controls.js";
import "./findings.js";
import { advancedControls, methodControls, promote } from "./method-controls.js";
import { names, type Picture } from "./methods.js";
import { race } from "./race.js";
import styles from "./styles.css?inline";
import { tables } from "./tables.js";
import "./what-if.js";

export const graphLab: Lab = {
  title: "Find the graph",
  introduction:
    "Many variables move together. Which causes which? Race one flow against the classic methods.",
  about,
  methods: names,
  styles,
  dataControls,
  methodControls,
  advancedControls,
  grounds,
  figures: (scene, desk) => figures(scene as Scene<Picture>, desk),
  tables,
  prompt: () => undefined,
};

function grounds({ score, claim }: Report): TemplateResult {
  if (score) return html`<b data-outcome=${score.outcome}>${score.summary}</b>`;
  if (!claim) return html`This assumes a linear mixture, with as many sources as variables.`;
  return html`This assumes that there is no feedback${claim === "ancestral-graph" ? "" : ", and no hidden common cause"}.`;
}

function figures(scene: Scene<Picture>, desk: Desk): TemplateResult {
  const canAnswer = scene.report && scene.view.mechanisms.length > 0;
  return html`<unmix-graph-findings .scene=${scene} .onUseFlow=${() => promote(desk, "order-flow")}></unmix-graph-findings>
    ${race(scene, desk)}
    ${
      canAnswer
        ? html`<unmix-graph-what-if class="card panel" data-panel="what-if" .scene=${scene} .query=${desk.experiment.queries?.[0]} .onAsk=${desk.ask}></unmix-graph-what-if>`
        : nothing
    }`;
}
