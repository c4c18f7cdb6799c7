import { text } from "node:stream/consumers";
import { visit } from "../checks/page/visit.ts";

// A process of its own, so that the supervisor ends the browser with it, and pawl never loads the library.
process.stdout.write(`${JSON.stringify(await visit(JSON.parse(await text(process.stdin))))}\n`);
