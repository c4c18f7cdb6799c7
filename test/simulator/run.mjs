// npm run simulate -- [--crashes 1000000] [--from SEED]   or, to see one life:   npm run simulate -- --seed N
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

if (isMainThread) {
  const number = { type: "string" };
  const {
    seed,
    crashes = 1e6,
    from = 1,
  } = parseArgs({ options: { seed: number, crashes: number, from: number } }).values;
  const file = fileURLToPath(new URL("../../.test-build/simulator.mjs", import.meta.url));
  await (await import("./build.mjs")).buildSimulator(file);
  if (seed) console.log(await (await import(file)).live(Number(seed), console.log));
  else simulate(file, Number(from), Number(crashes));
} else {
  Error.stackTraceLimit = 0;
  const { live } = await import(workerData.file);
  for (let seed = workerData.from; ; seed += workerData.step) parentPort.postMessage({ seed, ...(await live(seed)) });
}

function simulate(file, from, goal) {
  const total = {
    lives: 0,
    issues: 0,
    stays: 0,
    queues: 0,
    runs: 0,
    crashes: 0,
    crashesInProof: 0,
    powerCuts: 0,
    fullDisks: 0,
    failures: 0,
  };
  const step = availableParallelism();
  const progress = setInterval(() => console.log(JSON.stringify(total)), 60_000);
  const workers = Array.from({ length: step }, (_, at) =>
    new Worker(new URL(import.meta.url), { workerData: { file, from: from + at, step } }).on("message", take),
  );
  function take({ seed, broken, ...figures }) {
    if (total.crashes >= goal) return;
    for (const [name, count] of Object.entries({ ...figures, lives: 1, failures: Math.sign(broken.length) }))
      total[name] += count;
    if (broken.length > 0) console.log(`--seed ${seed}: ${broken[0]}`);
    if (total.crashes < goal) return;
    clearInterval(progress);
    for (const worker of workers) worker.terminate();
    console.log(JSON.stringify(total));
    process.exitCode = Math.sign(total.failures);
  }
}
