import { EXAMPLES } from "../../desk/examples.js";
import type { Lab } from "../../desk/lab.js";
import type { Scene } from "../../desk/player.js";
import type { PairView } from "../../generated/unmix.js";
import { about } from "./about.js";
import { dataControls } from "./data-controls.js";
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
  tables: {
    columns: () => 2,
    examples: [
      [EXAMPLES.gapminder],
      [EXAMPLES.weather, ["precipitation", "temp_max"]],
      [EXAMPLES.penguins, ["Flipper Length (mm)", "Body Mass (g)"]],
    ],
  },
  prompt: ({ data }) =>
    data.kind === "drawn" && !data.points?.length
      ? "Draw some points on the pad, and the fit will follow."
      : undefined,
};
