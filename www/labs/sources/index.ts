import { html } from "lit";
import type { Lab } from "../../desk/lab.js";
import type { Scene } from "../../desk/player.js";
import { about } from "./about.js";
import { dataControls, tables } from "./data-controls.js";
import { figures } from "./figures.js";
import { advancedControls, methodControls } from "./method-controls.js";
import styles from "./styles.css?inline";
import { type Picture, TASKS } from "./tasks.js";

export const sourcesLab: Lab = {
  title: "More sources than sensors",
  introduction:
    "Too many sources cannot be unmixed, but how they mix can still be learned. That sees through noisy sensors, skipped steps and hidden causes.",
  about,
  methods: ["lfoica", "lfoica-mlp", "lfoica-measurement-error", "lfoica-subsampled"],
  styles,
  baselines: "classical",
  dataControls,
  methodControls,
  advancedControls,
  grounds: ({ score, sources }) =>
    score
      ? html`<b data-outcome=${score.outcome}>${score.summary}</b>`
      : html`${TASKS[sources?.task ?? "overcomplete"].assumes}`,
  figures: (scene, desk) => figures(scene as Scene<Picture>, desk),
  tables,
  prompt: () => undefined,
};
