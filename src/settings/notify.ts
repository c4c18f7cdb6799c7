import * as z from "zod";
import { command } from "./values.ts";

export const notify = z.strictObject({ command: command.optional() }).nullish();
