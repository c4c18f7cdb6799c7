import { readFile, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { findProgram } from "../system/environment.ts";
import { accessOf } from "./access.ts";
import type { Adapter, AgentHost } from "./adapter.ts";
import type { AgentReport, AgentSpec, Metering } from "./agent.ts";
import { loadPrices } from "./prices.ts";

const VERSION_TIMEOUT_MS = 10_000;

export async function inspect(adapter: Adapter, spec: AgentSpec, host: AgentHost): Promise<AgentReport> {
  const { name, tested } = adapter;
  const program = findProgram(name, host.env, host.root);
  if (!program) return { installed: false, fix: installFix(adapter) };

  const version = (await packageVersion(program, adapter)) ?? (await printedVersion(program, adapter, host));
  const billing = await billedTo(adapter, host);
  const warnings: string[] = [];
  if (series(version) !== series(tested)) {
    warnings.push(
      `${name} ${version ?? "of an unknown version"} is not tested with pawl. ` +
        `If it misbehaves: npm install -g ${adapter.package}@${tested}`,
    );
  }
  if (!billing) warnings.push(`No login for ${name} is in sight. If it has none: ${adapter.login}`);
  const metering = adapter.reportsCost ? undefined : await meteringOf(await modelOf(adapter, spec, host), spec);
  return { installed: true, version, billing, warnings, ...(metering && { metering }) };
}

export const meteringOf = async (model: string | undefined, { price }: AgentSpec): Promise<Metering> => ({
  tokens: "always",
  model,
  isPriced: price !== undefined || (model !== undefined && (await loadPrices())(model) !== undefined),
});

/** The model that a call will use, if it is named anywhere. */
async function modelOf(adapter: Adapter, { model, args = [] }: AgentSpec, { env, dir }: AgentHost) {
  const flagged = /(?:^| )(?:-m|--model)[ =](\S+)/.exec(args.join(" "))?.[1];
  const texts = [...args, ...(await Promise.all((adapter.state(env, dir).settings ?? []).map(textOf)))];
  return model ?? flagged ?? texts.map((text) => adapter.modelSetting?.exec(text ?? "")?.[1]).find(Boolean);
}

export const installFix = (adapter: Adapter): string =>
  `Install it with \`npm install -g ${adapter.package}\`, or choose another agent with --agent.`;

const series = (version?: string) => version?.split(".", 2).join(".");

const textOf = (path: string) => readFile(path, "utf8").catch(() => undefined);

/** Preferred to `--version`, for which some agents take seconds, and make folders in the user's home. */
async function packageVersion(program: string, adapter: Adapter): Promise<string | undefined> {
  const manifest = await textOf(join(await realpath(program), "../../package.json"));
  return manifest?.includes(`"name": "${adapter.package}"`) ? /"version": "(.+?)"/.exec(manifest)?.[1] : undefined;
}

async function printedVersion(
  command: string,
  adapter: Adapter,
  { supervisor, env, root, dir }: AgentHost,
): Promise<string | undefined> {
  let version: string | undefined;
  const onLine = (line: string) => {
    version ??= /\b\d{1,5}\.\d{1,5}\.\d{1,9}/.exec(line)?.[0];
  };
  const access = accessOf(adapter.state(env, dir), []);
  await supervisor.run({ command, args: ["--version"], cwd: root, env, access, timeoutMs: VERSION_TIMEOUT_MS, onLine });
  return version;
}

async function billedTo(adapter: Adapter, { env }: AgentHost): Promise<string | undefined> {
  for (const account of adapter.accounts(env, env.HOME ?? homedir())) {
    const found = "variable" in account ? env[account.variable] : await textOf(account.file);
    if (found && ("variable" in account || (account.holds?.test(found) ?? true))) return account.billing;
  }
  return undefined;
}
