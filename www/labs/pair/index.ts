import type { PairView } from "../../generated/unmix.js";
import type { Scene } from "../../ui/player.js";
import type { Lab } from "../lab.js";
import { about } from "./about.js";
import { dataControls, readTable } from "./data-controls.js";
import { figures } from "./figures.js";
import { grounds } from "./grounds.js";
import { advancedControls, methodControls, methods } from "./method-controls.js";

export const pairLab: Lab = {
  title: "Cause or effect?",
  introduction:
    "Two variables move together. Fit a flow in each direction, and see which one explains the data better.",
  about,
  methods,
  dataControls,
  methodControls,
  advancedControls,
  grounds,
  figures: (scene, desk) => figures(scene as Scene<PairView>, desk),
  readTable,
  prompt: ({ data }) =>
    data.kind === "drawn" && !data.points?.length
      ? "Draw some points on the pad, and the fit will follow."
      : undefined,
};
