// npm run simulate -- [--crashes 1000000] [--from SEED] [--kind epic]   or, to see one life:   npm run simulate -- --seed N
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { figure, Tally } from "./tally.mjs";

const FILE = fileURLToPath(new URL("../../.test-build/simulator.mjs", import.meta.url));
const SEEDS_AT_A_TIME = 20;
const PROGRESS_MS = 30_000;

if (isMainThread) {
  const text = { type: "string" };
  const { values } = parseArgs({ options: { seed: text, crashes: text, from: text, kind: text } });
  const { seed, crashes = 1e6, from = 1, kind } = values;
  await (await import("./build.mjs")).buildSimulator(FILE);
  const { live, KIND_NAMES } = await import(FILE);
  if (![seed ?? 0, crashes, from].every((each) => /^\d+$/.test(each)) || (kind && !KIND_NAMES.includes(kind))) {
    console.error(`--seed, --crashes and --from take a whole number, and --kind one of: ${KIND_NAMES.join(", ")}.`);
    process.exitCode = 2;
  } else if (seed) {
    const { broken } = await live(Number(seed), console.log);
    console.log(broken.join("\n") || "Every promise held.");
    process.exitCode = Math.sign(broken.length);
  } else await simulate(Number(from), Number(crashes), kind);
} else {
  Error.stackTraceLimit = 0;
  const { live, scenarioOf } = await import(FILE);
  parentPort.on("message", async (first) => {
    const lives = [];
    for (let seed = first; seed < first + SEEDS_AT_A_TIME; seed++)
      if (!workerData.kind || scenarioOf(seed).kind === workerData.kind) lives.push(await live(seed));
    parentPort.postMessage(lives);
  });
}

/** Lives one seed after another, on every core, until there have been `goal` crashes. */
async function simulate(from, goal, kind) {
  // Every core is busy, so threads that help with the garbage would only take turns with the work.
  setFlagsFromString("--no-parallel-scavenge --always-sparkplug --no-lazy-feedback-allocation --no-flush-bytecode");
  const tally = new Tally();
  let next = from;
  async function keepBusy() {
    const worker = new Worker(new URL(import.meta.url), {
      workerData: { kind },
      resourceLimits: { maxYoungGenerationSizeMb: 192 },
    });
    while ((tally.all.crashes ?? 0) < goal) {
      worker.postMessage(next);
      next += SEEDS_AT_A_TIME;
      const [lives] = await once(worker, "message");
      for (const life of lives) {
        tally.add(life);
        if (life.broken.length > 0) console.log(`--seed ${life.seed} (${life.kind}): ${life.broken[0]}`);
      }
    }
    await worker.terminate();
  }
  const progress = setInterval(() => {
    const { crashes, lives, failures } = tally.all;
    console.log(`${figure(crashes)} crashes in ${figure(lives)} lives, ${figure(failures)} broken. ${times(crashes)}`);
  }, PROGRESS_MS);
  await Promise.all(Array.from({ length: availableParallelism() }, keepBusy));
  clearInterval(progress);

  const seeds = tally.brokenSeeds.sort((one, other) => one - other);
  console.log(`\n${tally}\n\nSeeds ${from} to ${next - 1}. ${times(tally.all.crashes)}`);
  console.log(seeds.length > 0 ? `A promise is broken with these seeds: ${seeds.join(" ")}` : "Every promise held.");
  process.exitCode = Math.sign(seeds.length);
}

function times(crashes) {
  const { user, system } = process.cpuUsage();
  const ms = (user + system) / 1000;
  return `${Math.round(process.uptime())} s, and ${Math.round(ms / 1000)} s of CPU: ${(ms / crashes).toFixed(2)} ms a crash.`;
}
