import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { checkTable } from "../api/tables.js";
import type { Example } from "../desk/examples.js";
import type { Desk } from "../desk/lab.js";
import { isNamedBy, type OpenTable } from "../desk/open-table.js";
import type { TableUse } from "../desk/table-use.js";
import type { CsvData, Experiment, Intervention, Method, TableCheck } from "../generated/unmix.js";
import { Asker } from "../ui/asker.js";
import { Part } from "../ui/part.js";
import { columnCard, type Role } from "./column.js";
import { environmentControls } from "./environments.js";
import { interventionsOf, type Reading, readAs, readingOf } from "./reading.js";

/** What the panel's controls can see and change. */
export interface Sheet {
  table: OpenTable;
  use: TableUse;
  reading: Reading;
  method: Method;
  reread(change: (latest: Reading) => Reading): void;
  retarget(label: string, change: (latest: Intervention) => Intervention): void;
}

const DEPENDENCE = ["collinear-columns", "nearly-collinear"];
/** A wide table's preview grows by this many columns a frame, so that it never blocks the page. */
const CARDS_PER_FRAME = 125;

/** The open table in any lab: a preview, the choice of columns and environments, and the checks on that choice. */
@customElement("unmix-table")
export class TablePanel extends Part {
  @property({ attribute: false }) table!: OpenTable;
  /** Its data name the table. */
  @property({ attribute: false }) experiment!: Experiment;
  @property({ attribute: false }) use!: TableUse;
  /** Not a property, since a lab hands over a new one with every frame of a fit. */
  change!: Desk["change"];

  @state() private cards = CARDS_PER_FRAME;

  #check = new Asker<TableCheck>(this);
  #checked = "";

  protected override willUpdate(changed: PropertyValues): void {
    const { table } = this;
    const { hash, select, environment } = this.experiment.data as CsvData;
    const choice = JSON.stringify([hash, select, environment]);
    if (changed.has("table")) {
      this.#check.forget();
      this.cards = CARDS_PER_FRAME;
    } else if (choice === this.#checked) return;
    this.#checked = choice;
    this.#check.ask(() => checkTable(table.file, { select, environment }));
  }

  protected override updated(): void {
    const { cards, table } = this;
    if (cards < table.columns.length) requestAnimationFrame(() => (this.cards = cards + CARDS_PER_FRAME));
  }

  get #sheet(): Sheet {
    const { table, use, experiment } = this;
    const readingIn = ({ data }: Experiment) => readingOf(table, data as CsvData);
    return {
      table,
      use,
      reading: readingIn(experiment),
      method: experiment.method,
      reread: (change) =>
        this.change((latest) => readAs(table, use, change(readingIn(latest)), latest.method)),
      retarget: (label, change) =>
        this.change((latest) => {
          const told = interventionsOf(latest.method);
          told.set(label, change(told.get(label) ?? { targets: [] }));
          return readAs(table, use, readingIn(latest), latest.method, told);
        }),
    };
  }

  protected override render(): TemplateResult {
    const sheet = this.#sheet;
    const { file, rows, columns, example, isInAddress } = this.table;
    const used = this.#check.reply?.rows || rows;
    const count = `${used < rows ? `${used.toLocaleString("en")} of ` : ""}${rows.toLocaleString("en")} rows`;
    const whereabouts = isInAddress
      ? "The table came in the link, and the address still holds it."
      : "The table stays on this device. The address holds its file name and your choices, and none of its numbers.";
    return html`<details class="card" open>
      <summary>${file.name} <span class="hint">${count}, ${sheet.reading.select.length} of ${columns.length} columns</span></summary>
      <div class="panel">
        ${columnList(sheet, this.cards)} ${environmentControls(sheet)} ${this.#findings()}
        <p class="hint">${example ? credit(example) : whereabouts}</p>
      </div>
    </details>`;
  }

  #findings(): TemplateResult | typeof nothing {
    const { problems = [], notices = [] } = this.#check.reply ?? {};
    const matters = ({ code }: { code: string }) => !(this.use.takesDependent && DEPENDENCE.includes(code));
    const items = [
      ...problems
        .filter(matters)
        .map(({ message }) => html`<li><b data-outcome="wrong">Problem.</b> ${message}</li>`),
      ...notices.filter(matters).map(({ message }) => html`<li>${message}</li>`),
    ];
    return items.length ? html`<ul class="table-checks" aria-label="Checks">${items}</ul>` : nothing;
  }
}

/** The panel, if the experiment is on the open table. */
export function tablePanel(
  { table, experiment, change }: Desk,
  use: TableUse,
): TemplateResult | typeof nothing {
  if (!isNamedBy(experiment.data, table)) return nothing;
  return html`<unmix-table data-panel="table" data-name="Table preview" .table=${table} .experiment=${experiment} .use=${use} .change=${change}></unmix-table>`;
}

function columnList({ table, use, reading, method, reread }: Sheet, count: number): TemplateResult {
  const roleOf = (position: number): Role => {
    if (position === reading.environment?.column) return "environment";
    return reading.select.includes(position) ? "variable" : "unused";
  };
  const choose = (position: number, isOn: boolean) =>
    reread((latest) => {
      const others = latest.select.filter((other) => other !== position);
      if (!isOn) return { ...latest, select: others };
      const isPair = use.columns(method) === 2;
      return {
        ...latest,
        select: isPair ? [...others.slice(-1), position] : [...others, position].sort((a, b) => a - b),
      };
    });
  return html`<ul class="table-columns" aria-label="Columns">
    ${table.columns.slice(0, count).map((column, position) => columnCard(column, roleOf(position), (isOn) => choose(position, isOn)))}
  </ul>`;
}

function credit({ about, credit, licence }: Example): TemplateResult {
  const anchor = ([text, address]: [string, string]) =>
    html`<a href=${address} target="_blank" rel="noreferrer">${text}</a>`;
  return html`${about} Data: ${anchor(credit)} (${anchor(licence)}), by way of vega-datasets.`;
}
