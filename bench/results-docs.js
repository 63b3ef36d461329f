// docs/results.md, from its marker down.
import { join } from "node:path";
import { compare, INTRODUCTION, lossesIn } from "../scripts/results/compare.js";
import { root } from "../scripts/shell.js";
import { markdown } from "./markdown.js";

export const DOCS = join(root, "docs/results.md");
const MARKER = "<!-- `npm run bench results` writes the rest of this page. -->";
/** Where `npm start` serves the site. */
const SITE = "http://127.0.0.1:5173/";

/** @param {string} page As it is now. */
export function withResults(page) {
  const compared = compare();
  const losses = lossesIn(compared).map(({ source, text }) => `- ${source}. ${text}`);
  const sections = compared.flatMap(({ title, citation, url, results }) => [
    `## ${title}`,
    `${url ? `[${citation}](${url})` : citation}.`,
    ...results.flatMap(study),
  ]);
  const links = compared.flatMap(({ results }) => results.map(({ id, link }) => `[${id}]: ${SITE}${link}`));
  const blocks = [
    MARKER,
    "## Reading the tables",
    ...INTRODUCTION,
    "**Where our default is behind:**",
    losses.join("\n") || "In none of these rows.",
    ...sections,
    links.join("\n"),
  ];
  return `${page.split(MARKER)[0]}${blocks.join("\n\n")}\n`;
}

/** @param {import("../scripts/results/compare.js").Result} result */
function study({ id, title, about, origin, tables, notes, runs, takes, command, release }) {
  return [
    `### ${title}`,
    about,
    `**Published:** ${origin}`,
    ...tables.flatMap((own) => [own.caption, table(own)]),
    notes.map((note) => `- ${note}`).join("\n"),
    `[Recompute it][${id}] (${runs} runs, ${takes}), or run \`${command}\`. Measured with Unmix ${release}.`,
  ];
}

/** @param {import("../scripts/results/compare.js").Table} table */
function table({ columns, rows }) {
  const lines = rows.map(({ label, entries, standing, isBehind }) => {
    const texts = entries.map((entry) => entry && `${entry.text} ${entry.spread}`.trim());
    const figures = Object.fromEntries(columns.map((column, at) => [column.label, texts[at]]));
    return {
      Case: label,
      ...figures,
      ...(standing && { "Default is": isBehind ? `**${standing}**` : standing }),
    };
  });
  return markdown(lines).trimEnd();
}
