import { homedir, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { TOOLCHAINS } from "../profiles/projects.ts";
import { pathWithoutAgents } from "../support/programs.ts";

/** Where `install.sh` put a package from conda-forge. */
export const conda = (name, ...rest) => join(homedir(), ".cache/pawl", name, ...rest);

/** An environment in which these folders' programs are found, and nothing is downloaded or reported. */
export const toolchain = (...folders) => ({
  ...TOOLCHAINS,
  PATH: [...folders, pathWithoutAgents()].join(delimiter),
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
  DOTNET_ROOT: conda("dotnet-sdk", "lib/dotnet"),
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1",
  DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
  DOTNET_NOLOGO: "1",
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
  GRADLE_USER_HOME: join(tmpdir(), `pawl-gradle-${process.getuid()}`),
  // A JVM that lives for seconds spends most of them compiling.
  JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
  UV_OFFLINE: "1",
});
