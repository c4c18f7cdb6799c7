import { loadBundle } from "../system/load-bundle.ts";

void loadBundle<typeof import("../hooks/serve.ts")>("hooks.cjs").serveHook(process.argv[2] ?? "");
