import { serveHook } from "../hooks/serve.ts";

await serveHook(process.argv[2] ?? "");
