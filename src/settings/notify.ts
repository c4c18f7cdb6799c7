import * as z from "zod";
import { command, oneOrMore } from "./values.ts";

const ADDRESS = "expected an http or https URL, or the variable that holds one, such as $SLACK_WEBHOOK";
const OCCASION = "expected blocked, waiting or ended";

const address = z.string(ADDRESS).regex(/^(?:https?:\/\/\S+|\$\w+|\$\{\w+\})$/, ADDRESS);
const format = z.enum(["slack", "discord", "ntfy", "json"], "expected slack, discord, ntfy or json");
const webhook = z.union(
  [
    address.transform((url) => ({ url, format: undefined })),
    z.strictObject({ url: address, format: format.optional() }),
  ],
  ADDRESS,
);

export const notify = z
  .strictObject(
    {
      desktop: z.boolean("expected true or false").optional().describe("A notification on this machine's desktop."),
      webhook: oneOrMore(webhook, ADDRESS)
        .optional()
        .describe("Slack, Discord, ntfy or any server. $NAME keeps the URL out of git."),
      command: command.optional().describe("Gets the notice as JSON on stdin, and in PAWL_TITLE and PAWL_MESSAGE."),
      on: oneOrMore(z.enum(["blocked", "waiting", "ended"], OCCASION), OCCASION)
        .optional()
        .describe("Default: all three."),
    },
    "expected desktop, webhook or command, such as { desktop: true }",
  )
  .nullish()
  .describe("How you are told when a run blocks, waits or ends.");

export type NotifySettings = NonNullable<z.output<typeof notify>>;
export type WebhookFormat = z.output<typeof format>;
