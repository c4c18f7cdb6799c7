// Looking at a run through the built library costs a tenth of starting `pawl status`. As JSON, the two are the same.
import { distFile } from "./built.ts";

const query =
  (name) =>
  async ({ root, env }, plan) => {
    const library = await import(distFile("index.mjs"));
    return JSON.parse(JSON.stringify(await library[name]({ plan, cwd: root, env })));
  };

export const statusOf = query("status");
export const eventsOf = query("history");
