// What the lives of a simulation have covered.
const COLUMNS = {
  lives: "Lives",
  runs: "Runs",
  crashes: "Crashes",
  powerCuts: "Of them, power cuts",
  fullDisks: "Full disks",
  failures: "Promises broken",
};

export class Tally {
  kinds = {};
  traits = {};
  all = {};
  /** Crashes, by the last event that the run had recorded. */
  crashesAfter = {};
  brokenSeeds = [];

  add({ seed, kind, traits, crashesAfter, broken, ...figures }) {
    const counts = { ...figures, lives: 1, failures: Math.sign(broken.length) };
    this.kinds[kind] = sum(this.kinds[kind], counts);
    for (const trait of traits) this.traits[trait] = sum(this.traits[trait], counts);
    sum(this.all, counts);
    sum(this.crashesAfter, crashesAfter);
    if (broken.length > 0) this.brokenSeeds.push(seed);
  }

  toString() {
    const traits = Object.entries(this.traits).map(([trait, counts]) => [`With ${trait}`, counts]);
    const rows = [...Object.entries(this.kinds).sort(), ["All", this.all], ...traits.sort()];
    const steps = Object.entries(this.crashesAfter).sort(([, one], [, other]) => other - one);
    return [
      table([
        ["Kind of life", ...Object.values(COLUMNS)],
        ...rows.map(([name, counts]) => [name, ...Object.keys(COLUMNS).map((key) => figure(counts[key]))]),
      ]),
      `Crashes by the last event recorded: ${steps.map(([step, count]) => `${step} ${figure(count)}`).join("; ")}.`,
      `Crashes while proof had a change taken out: ${figure(this.all.crashesInProof)}.`,
      `Crashes among the tries of a task: ${figure(this.all.crashesInTries)}.`,
      `Crashes after a plan's last tick: ${figure(this.all.lateCrashes)}.`,
    ].join("\n\n");
  }
}

export const figure = (count = 0) => count.toLocaleString("en-US");

function sum(total = {}, counts = {}) {
  for (const [name, count] of Object.entries(counts)) total[name] = (total[name] ?? 0) + count;
  return total;
}

function table(rows) {
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  const padded = (cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at]));
  return rows.map((row) => row.map(padded).join("  ")).join("\n");
}
