import type { NotifySettings } from "../settings/notify.ts";
import type { Mask } from "../system/secrets.ts";
import { openSupervisor } from "../system/supervisor.ts";
import type { Environment, ProcessSpec } from "../system/supervisor-types.ts";
import type { Message } from "./message.ts";
import { postWebhook } from "./webhook.ts";

export interface Channel {
  name: string;
  /** Rejects, with the cause, if it was not delivered. */
  send(message: Message): Promise<void>;
}

export interface Host {
  env: Environment;
  mask: Mask;
  timeoutMs: number;
}

export function channelsOf({ desktop, webhook = [], command }: NotifySettings, host: Host): Channel[] {
  const channels = webhook.map(
    (hook): Channel => ({
      name: "webhook",
      send: (message) => postWebhook(hook, message, { env: host.env, signal: AbortSignal.timeout(host.timeoutMs) }),
    }),
  );
  if (desktop)
    channels.push({
      name: "desktop",
      send: (message) => run(desktopCommand(message, process.platform), message, host),
    });
  if (command) {
    channels.push({
      name: "command",
      send: (message) => run({ command: "/bin/sh", args: ["-c", command] }, message, host),
    });
  }
  return channels;
}

type Program = Pick<ProcessSpec, "command" | "args">;

export function desktopCommand({ title, message }: Message, platform: string): Program {
  if (platform === "darwin") {
    const script = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];
    return { command: "osascript", args: [...script.flatMap((line) => ["-e", line]), "--", title, message] };
  }
  // notify-send reads backslash escapes in the body, and the desktop reads markup.
  const body = message.replaceAll("\\", "\\\\").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return { command: "notify-send", args: ["--app-name=pawl", "--", title, body] };
}

/** It has a supervisor of its own, because the last notice comes after the run's has closed. */
async function run(program: Program, message: Message, { env, mask, timeoutMs }: Host): Promise<void> {
  const supervisor = openSupervisor({ mask });
  let said = "";
  const result = await supervisor
    .run({
      ...program,
      cwd: message.root,
      env: { ...env, PAWL_EVENT: message.event, PAWL_TITLE: message.title, PAWL_MESSAGE: message.message },
      stdin: `${JSON.stringify(message)}\n`,
      timeoutMs,
      maxLineLength: 300,
      onLine(line, stream) {
        if (stream === "stderr" && line.trim()) said = `: ${line}`;
      },
    })
    .finally(() => supervisor.close());
  if (result.end === "unstartable") throw new Error(`${program.command} cannot be started (${result.error})`);
  if (result.end !== "exited")
    throw new Error(result.end === "signalled" ? `it was ended by ${result.signal}` : "it did not end in time");
  if (result.code !== 0) throw new Error(`it exited with ${result.code}${said}`);
}
