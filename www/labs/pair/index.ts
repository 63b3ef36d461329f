import type { Lab } from "../lab.js";
import { dataControls, dataFrom } from "./data-controls.js";
import { figures } from "./figures.js";
import { advancedControls, methodControls } from "./method-controls.js";

export const pairLab: Lab = {
  title: "Cause or effect?",
  introduction:
    "Two variables move together. Fit a flow in each direction, and see which one explains the data better.",
  dataControls,
  methodControls,
  advancedControls,
  figures,
  dataFrom,
  prompt: ({ data }) =>
    data.kind === "drawn" && !data.points?.length
      ? "Draw some points on the pad, and the fit will follow."
      : undefined,
};
