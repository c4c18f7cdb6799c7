import type { Backend, PathRule } from "./rules.ts";

const BASE = [
  "(version 1)",
  "(allow default)",
  "(deny file-write*)",
  '(allow file-write* (regex #"^/dev/(null|zero|ptmx|dtracehelper|stdout|stderr|tty[a-z0-9]*|fd/[0-9]+)$"))',
];

/** macOS. In a profile the last rule that matches decides. Paths go in as parameters, so none is read as a rule. */
export const seatbelt: Backend = {
  name: "Seatbelt",
  program: "/usr/bin/sandbox-exec",
  args: (rules) => [
    ...rules.flatMap(({ path }, index) => ["-D", `PATH_${index}=${path}`]),
    ...["-p", [...BASE, ...rules.flatMap(profileLines)].join("\n")],
    "--",
  ],
  fixes: () => ["Seatbelt cannot start inside another sandbox, such as an agent's. Run pawl from a plain terminal."],
};

function profileLines({ mode }: PathRule, index: number): string[] {
  const subpath = `(subpath (param "PATH_${index}"))`;
  const reading = mode === "hide" ? "deny" : "allow";
  return [
    // Metadata stays readable, or no path through a hidden folder could be resolved.
    `(${reading} file-read-data ${subpath})`,
    `(${reading} network-outbound (remote unix-socket ${subpath}))`,
    `(${mode === "write" ? "allow" : "deny"} file-write* ${subpath})`,
  ];
}
