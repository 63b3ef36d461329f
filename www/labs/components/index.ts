import { html } from "lit";
import type { Lab } from "../../desk/lab.js";
import type { Scene } from "../../desk/player.js";
import { about } from "./about.js";
import { dataControls } from "./data-controls.js";
import { figures } from "./figures.js";
import { advancedControls, methodControls } from "./method-controls.js";
import styles from "./styles.css?inline";
import { missingTargets, tables } from "./tables.js";
import type { Picture } from "./types.js";

export const componentsLab: Lab = {
  title: "Causal components",
  introduction:
    "Hidden causes reach us bent and mixed. Given their graph and a few interventions, a flow can untangle them.",
  about,
  methods: ["cauca"],
  styles,
  dataControls,
  methodControls,
  advancedControls,
  grounds: ({ score }) =>
    score
      ? html`<b data-outcome=${score.outcome}>${score.summary}</b>`
      : html`This assumes that the graph and the targets are as you gave them.`,
  figures: (scene, desk) => figures(scene as Scene<Picture>, desk),
  tables,
  prompt: missingTargets,
};
