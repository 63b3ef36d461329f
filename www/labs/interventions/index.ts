import { html } from "lit";
import type { Lab } from "../../desk/lab.js";
import type { Scene } from "../../desk/player.js";
import { about } from "./about.js";
import { dataControls, tables } from "./data-controls.js";
import { figures } from "./figures.js";
import { advancedControls, methodControls } from "./method-controls.js";
import styles from "./styles.css?inline";
import type { Picture, Umni } from "./types.js";

export const interventionsLab: Lab = {
  title: "Unknown interventions",
  introduction:
    "Sensors mix hidden causes, and each environment changes several of them. Nobody says which, yet the changes give the causes away.",
  about,
  methods: ["umni", "umni-paper"],
  styles,
  reportOptions: { latents: false },
  dataControls,
  methodControls,
  advancedControls,
  grounds: ({ score, method }) =>
    score
      ? html`<b data-outcome=${score.outcome}>${score.summary}</b>`
      : html`This assumes that the variables are a linear mixture of the latents, and that the interventions are ${(method as Umni).interventions}.`,
  figures: (scene) => figures(scene as Scene<Picture>),
  tables,
  prompt: () => undefined,
};
