import * as z from "zod";
import { command, timeLimit } from "./values.ts";

const ADDRESS = "expected the server's address, such as http://127.0.0.1:4000";
const isAddress = (url: string) => /^https?:\/\//.test(url) && URL.canParse(url.replaceAll("{port}", "1"));

export const serve = z
  .strictObject({
    run: command.describe("Starts the server, and stays in the foreground. {port} is a free port."),
    url: z.string(ADDRESS).refine(isAddress, ADDRESS).describe("Where it listens. It may hold {port} too."),
    wait: timeLimit.optional().describe("How long it may take to listen."),
    browser: z.string().min(1).optional().describe("The program of Chromium or Chrome, if it is not found."),
  })
  .nullish()
  .describe("The project's server, for the Page: lines of tasks.");
