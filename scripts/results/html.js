// The body of the site's Results page.
import { compare, INTRODUCTION, lossesIn } from "./compare.js";
import { figure, legend, MARKS } from "./figure.js";

/** @type {<Item>(items: Item[], write: (item: Item) => string) => string} */
const each = (items, write) => items.map(write).join("\n");

export function resultsHtml() {
  const compared = compare();
  const losses = each(
    lossesIn(compared),
    ({ result, source, text }) => `<li><a href="#${result.id}">${source}</a>. ${text}</li>`,
  );
  const contents = each(
    compared,
    ({ title, studies }) => `<li><a href="#${studies[0]?.id}">${title}</a></li>`,
  );
  const sections = each(
    compared,
    ({ title, citation, url, results }) => `<section><h2>${title}</h2>
<p>${url ? `<a href="${url}">${citation}</a>` : citation}.</p>${each(results, study)}</section>`,
  );
  return `<section>${each(INTRODUCTION, (text) => `<p>${text}</p>`)}
<nav aria-label="Sources"><ol>${contents}</ol></nav>
<div class="losses"><b>▼ Where our default is behind</b>${losses ? `<ul>${losses}</ul>` : "<p>In none of these rows.</p>"}</div>
</section>${MARKS}${sections}`.replaceAll(" × ", "\u00a0×\u00a0");
}

/** @param {import("./compare.js").Result} result */
function study({ id, title, about, origin, statistic, tables, notes, link, runs, takes, command, release }) {
  const panels = each(
    tables,
    (own) => `<div class="panel"><figure>${legend(own)}${figure(own)}</figure>${table(own)}</div>`,
  );
  return `<section id="${id}" class="${statistic}"><h3>${title}</h3><p>${about}</p><p><b>Published:</b> ${origin}</p>${panels}
<ul class="notes">${each(notes, (note) => `<li>${note}</li>`)}</ul>
<p><a class="again" href="index.html${link}">Recompute “${title}”</a> ${runs} runs, ${takes}.
Or run <code>${command}</code>. Measured with Unmix ${release}.</p></section>`;
}

/** @param {import("./compare.js").Table} table */
function table({ caption, columns, rows, isJudged }) {
  const headings = [...columns.map(({ label }) => label), ...(isJudged ? ["Default is"] : [])];
  const body = each(rows, ({ label, entries, standing = "", isBehind }) => {
    const cells = entries.map((entry) => (entry ? `${entry.text} <small>${entry.spread}</small>` : "–"));
    if (isJudged) cells.push(standing.replace(/, (.+)/, " <small>$1</small>"));
    const kind = isBehind ? ' class="behind"' : "";
    return `<tr${kind}><th scope="row">${label}</th>${cells.map((cell) => `<td>${cell}</td>`).join("")}</tr>`;
  });
  return `<table><caption>${caption}</caption>
<thead><tr><td></td>${headings.map((text) => `<th scope="col">${text}</th>`).join("")}</tr></thead>
<tbody>${body}</tbody></table>`;
}
