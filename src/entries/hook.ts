import { loadBundle } from "../system/load-bundle.ts";

await loadBundle<typeof import("../hooks/serve.ts")>("hooks.cjs").serveHook(process.argv[2] ?? "");
