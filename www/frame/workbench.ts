import { refusal } from "../api/errors.js";
import { link, readLink } from "../api/links.js";
import { gallery } from "../api/presets.js";
import type { Desk, Lab } from "../desk/lab.js";
import { isNamedBy, type OpenTable, openFile, tableFor, withFile, withoutText } from "../desk/open-table.js";
import { Player, type Scene } from "../desk/player.js";
import type { Look } from "../embed/look.js";
import type { Experiment, LinkOptions, Method, Preset, Sweep } from "../generated/unmix.js";
import { labOf, presetsOf } from "../labs/index.js";
import { checkColumns, onTable } from "../tables/reading.js";

/** Where an experiment came from. */
export interface Origin {
  preset?: Preset;
  /** Those of its link. */
  options?: LinkOptions;
  remark?: string;
  /** Left out, they stay as they are. */
  rivals?: Method[];
  /** One that the user has started, in place of the link's. */
  sweep?: Sweep | null;
}

interface Owner {
  /** How the lab should be shown from now on. */
  wantedLook(): Look;
  onChange(): void;
  onLink(): void;
}

/** A lab's experiment, with its link, its table and its run. Only an `edit` may `adopt` or `record` one. */
export class Workbench {
  /** With every default filled in. */
  experiment?: Experiment;
  origin: Origin = {};
  look: Look = {};
  fragment = "";
  /** Whether the lab was opened for the sake of a sweep. */
  leadsWithSweep = false;
  table?: OpenTable;
  /** The file that is being read. */
  incoming?: File;
  readonly player: Player;

  #owner: Owner;
  /** Where the user left each lab. */
  #bookmarks = new Map<Lab, [Experiment, Origin]>();
  #edits: Promise<void> = Promise.resolve();

  constructor(owner: Owner) {
    this.#owner = owner;
    this.player = new Player(owner.onChange);
  }

  get lab(): Lab {
    return labOf(this.experiment ?? presetNamed().experiment);
  }

  /** The sweep that the address holds. */
  get sweep(): Sweep | undefined {
    return sweepOf(this.origin);
  }

  /** Edits go one at a time, so that each builds on the last. */
  edit(edit: () => unknown): Promise<void> {
    this.#edits = this.#edits.then(edit).then(this.#owner.onChange, (error) => this.player.complain(error));
    return this.#edits;
  }

  async adopt(experiment: Experiment, origin: Origin): Promise<void> {
    await this.record(experiment, origin);
    this.load(origin.options?.autorun ?? true);
  }

  /** Checks an experiment and fills in its defaults by way of its link. */
  async record(experiment: Experiment, origin: Origin): Promise<void> {
    const { rivals = this.origin.rivals } = origin;
    const look = this.#owner.wantedLook();
    const table = await tableFor(experiment.data, this.table);
    const includeTable = isNamedBy(experiment.data, table) && table.isInAddress;
    const options = { ...origin.options, ...look, rivals, includeTable, sweep: sweepOf(origin) };
    this.fragment = await link(includeTable ? withFile(experiment, table) : experiment, options);
    const read = await readLink(this.fragment);
    const filled = { ...withoutText(read.experiment), queries: experiment.queries };
    // One lab cannot draw another's scene.
    if (labOf(filled) !== this.lab) this.player.clear();
    const isAfresh = origin.options || origin.preset || labOf(filled) !== this.lab;
    if (isAfresh) this.leadsWithSweep = origin.options?.sweep !== undefined;
    [this.experiment, this.table, this.look] = [filled, table, look];
    this.origin = { ...origin, rivals: read.options.rivals ?? [] };
    this.#bookmarks.set(this.lab, [filled, this.origin]);
    this.#owner.onLink();
  }

  /** A sweep that no link can hold leaves the address without one. Its panel says what is wrong. */
  recordSweep(sweep: Sweep): void {
    void this.edit(async () => {
      const { experiment, origin } = this;
      if (!experiment) return;
      await this.record(experiment, { ...origin, sweep }).catch(() =>
        this.record(experiment, { ...origin, sweep: null }),
      );
    });
  }

  /** Puts the run back to its first step. */
  load(autorun: boolean): void {
    const { experiment, table, lab, player } = this;
    if (!experiment || lab.prompt(experiment)) player.clear();
    // The page asks its questions of the session, one at a time.
    else player.load(withFile({ ...experiment, queries: [] }, table), autorun, lab.reportOptions);
  }

  /** Fits the current method to a file. One that a link names keeps the link's choice of columns. */
  openTable(file: File): Promise<void> {
    return this.edit(async () => {
      this.incoming = file;
      this.#owner.onChange();
      const table = await openFile(file).finally(() => (this.incoming = undefined));
      const current = this.experiment ?? presetNamed().experiment;
      const awaited =
        current.data.kind === "csv" && current.data.hash !== this.table?.hash ? current.data : undefined;
      if (awaited?.hash === table.hash) {
        this.table = table;
        return this.adopt(current, { options: { ...this.origin.options, autorun: true } });
      }
      await checkColumns(table);
      const changes = onTable(table, this.lab.tables, current);
      this.table = table;
      const remark = awaited && `This file differs from “${awaited.name}”, which the link was made with.`;
      await this.adopt({ ...current, ...changes, queries: [] }, { remark });
    });
  }

  openLab(lab: Lab): Promise<void> {
    const [experiment, { preset, rivals }] = this.#bookmarks.get(lab) ?? opening(presetsOf(lab)[0] as Preset);
    return this.edit(() => this.adopt(experiment, { preset, rivals }));
  }

  desk(experiment: Experiment, scene?: Scene): Desk {
    const latest = () => this.experiment ?? experiment;
    const change: Desk["change"] = (wanted) =>
      void this.edit(() => {
        const changes = typeof wanted === "function" ? wanted(latest()) : wanted;
        // Questions are about one set of data.
        const queries = "data" in changes || "seed" in changes ? [] : latest().queries;
        return this.adopt({ ...latest(), queries, ...changes }, {});
      });
    return {
      experiment,
      table: this.table,
      scene,
      rivals: this.origin.rivals ?? [],
      change,
      useTable: (wanted) =>
        change(({ data, method }) =>
          this.table ? onTable(this.table, this.lab.tables, { data, method: wanted ?? method }) : {},
        ),
      ask: (queries) => void this.edit(() => this.record({ ...latest(), queries }, this.origin)),
      race: (change) =>
        void this.edit(() =>
          this.record(latest(), { ...this.origin, rivals: change(this.origin.rivals ?? []) }),
        ),
    };
  }
}

function sweepOf({ sweep, options }: Origin): Sweep | undefined {
  return (sweep === undefined ? options?.sweep : sweep) ?? undefined;
}

/** With no name, the first. */
export function presetNamed(name?: string | null): Preset {
  const preset = name ? gallery.find((preset) => preset.name === name) : gallery[0];
  if (!preset) throw refusal("unknown-preset", `There is no example called “${name}”.`);
  return preset;
}

export function opening(preset: Preset): [Experiment, Origin] {
  return [preset.experiment, { preset, rivals: preset.rivals ?? [] }];
}
