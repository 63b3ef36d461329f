import { unsafeCSS } from "lit";
import about from "../about/about.css?inline";
import design from "../desk/design-controls.css?inline";
import editor from "../desk/graph-editor.css?inline";
import embed from "../embed/embed.css?inline";
import files from "../exports/styles.css?inline";
import { labs } from "../labs/index.js";
import graph from "../plots/graph.css?inline";
import spread from "../plots/spread.css?inline";
import share from "../share/styles.css?inline";
import sweep from "../sweep/styles.css?inline";
import tables from "../tables/styles.css?inline";
import trust from "../trust/styles.css?inline";
import controls from "../ui/controls.css?inline";
import figures from "../ui/figures.css?inline";
import lab from "./lab.css?inline";

/** All that is styled inside a lab. An embed's rules come last, to override the labs' layouts. */
export const styles = [
  lab,
  controls,
  figures,
  graph,
  spread,
  editor,
  design,
  about,
  files,
  tables,
  share,
  trust,
  sweep,
  ...labs.map(({ styles = "" }) => styles),
  embed,
].map(unsafeCSS);
