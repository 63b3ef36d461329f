// Real tables from the npm package vega-datasets, which the build copies into the page.
import gapminder from "../../node_modules/vega-datasets/data/gapminder-health-income.csv?raw";
import penguins from "../../node_modules/vega-datasets/data/penguins.json";
import weather from "../../node_modules/vega-datasets/data/seattle-weather.csv?raw";

export interface Example {
  /** Links find it again by this file's name. */
  file: File;
  title: string;
  about: string;
  credit: [name: string, address: string];
  licence: [name: string, address: string];
}

const penguinRows = [Object.keys(penguins[0] ?? {}), ...penguins.map(Object.values)];

export const EXAMPLES = {
  weather: {
    file: new File([weather], "seattle-weather.csv"),
    title: "Seattle weather",
    about: "Daily readings from 2012 to 2015. The season is a hidden cause of them all.",
    credit: ["NOAA National Climatic Data Center", "https://www.ncdc.noaa.gov/cdo-web/datatools/records"],
    licence: ["US government work", "https://www.usa.gov/government-works"],
  },
  penguins: {
    file: new File([penguinRows.map((row) => row.join(",")).join("\n")], "palmer-penguins.csv"),
    title: "Palmer penguins",
    about:
      "Species is a hidden cause of every measure. Make it the environment column to fit one species alone.",
    credit: ["Kristen Gorman and Palmer Station LTER", "https://github.com/allisonhorst/penguins"],
    licence: ["CC0 1.0", "https://creativecommons.org/publicdomain/zero/1.0/"],
  },
  gapminder: {
    file: new File([gapminder], "gapminder-health-income.csv"),
    title: "Income and health",
    about: "Income per person and life expectancy, by country. Each may well act on the other.",
    credit: ["Gapminder Foundation", "https://www.gapminder.org/free-material/"],
    licence: ["CC BY 4.0", "https://creativecommons.org/licenses/by/4.0/"],
  },
} satisfies Record<string, Example>;

export const examples: Example[] = Object.values(EXAMPLES);
