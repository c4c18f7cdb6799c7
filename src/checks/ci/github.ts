import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { type CiStep, list, type Mapping, mapping, readCiFile, text, variablesOf } from "./step.ts";

const WORKFLOWS = ".github/workflows";
/** Actions that are a check in themselves, and the command that does the same. */
const ACTIONS: [name: RegExp, command: (inputs: Mapping) => string][] = [
  [/^golangci\/golangci-lint-action@/, () => "golangci-lint run"],
  [/^dominikh\/staticcheck-action@/, () => "staticcheck ./..."],
  [/^golang\/govulncheck-action@/, () => "govulncheck ./..."],
  [/\/ruff-action@/, ({ args }) => `ruff ${text(args) || "check"}`],
  [/^psf\/black@/, () => "black --check ."],
  [/^jakebailey\/pyright-action@/, () => "pyright"],
  [/^(pre-commit\/action|j178\/prek-action)@/, () => "pre-commit run --all-files"],
  [/^zizmorcore\/zizmor-action@/, () => "zizmor ."],
  [/^reactivecircus\/android-emulator-runner@/, ({ script }) => text(script)],
  [/^crate-ci\/typos@/, () => "typos"],
  [/^codespell-project\/actions-codespell@/, () => "codespell"],
  [/^EmbarkStudios\/cargo-deny-action@/i, () => "cargo deny check"],
  [/^actions-rs\/cargo@/, ({ command, args }) => `cargo ${text(command)} ${text(args)}`],
  [/^gradle\/gradle-build-action@/, (inputs) => (inputs.arguments ? `./gradlew ${text(inputs.arguments)}` : "")],
];

/** The steps of the GitHub Actions workflows that run on a pull request or a push to a branch. */
export function githubSteps(root: string): CiStep[] {
  const names = existsSync(join(root, WORKFLOWS, ".")) ? readdirSync(join(root, WORKFLOWS)).sort() : [];
  const workflows = new Map(
    names
      .filter((name) => /\.ya?ml$/.test(name))
      .map((name) => [`${WORKFLOWS}/${name}`, readCiFile(root, `${WORKFLOWS}/${name}`)]),
  );
  const due = new Set([...workflows].filter(([, { on }]) => runsOnChanges(on)).map(([file]) => file));
  const steps: CiStep[] = [];
  for (const file of due) {
    const workflow = workflows.get(file) ?? {};
    for (const [id, job] of Object.entries(mapping(workflow.jobs))) {
      const { uses, environment, ...rest } = mapping(job);
      if (environment || rest["continue-on-error"] === true || isForReleases(rest.if)) continue;
      // A workflow that this one calls is read in its turn.
      if (uses) due.add(posix.normalize(text(uses)));
      else steps.push(...jobSteps(root, file, id, rest, workflow));
    }
  }
  return steps;
}

function runsOnChanges(on: unknown): boolean {
  const events = { ...Object.fromEntries(list(on).map((name) => [text(name), null])), ...mapping(on) };
  const push = mapping(events.push);
  const isForTags = "tags" in push && !("branches" in push);
  return "pull_request" in events || "merge_group" in events || ("push" in events && !isForTags);
}

const isForReleases = (condition: unknown) =>
  condition === false || /(?<!!\s*startsWith\([^)]*)refs\/tags\//.test(text(condition));

function jobSteps(root: string, file: string, id: string, job: Mapping, workflow: Mapping): CiStep[] {
  const matrix = mapping(mapping(job.strategy).matrix);
  const valuesOf = (name: string) => [...list(matrix[name]), ...list(matrix.include).map((row) => mapping(row)[name])];
  const systems = list(job["runs-on"]).flatMap((label) =>
    valuesOf(/matrix\.([\w-]+)/.exec(text(label))?.[1] ?? "").concat(label),
  );
  if (
    systems.some((label) => /windows/i.test(text(label))) &&
    !systems.some((label) => /ubuntu|linux|macos/i.test(text(label)))
  )
    return [];

  const defaults = { ...mapping(mapping(workflow.defaults).run), ...mapping(mapping(job.defaults).run) };
  const inner = (step: Mapping): unknown[] => {
    const action = text(step.uses).startsWith("./") && ["yml", "yaml"].map((end) => `${step.uses}/action.${end}`);
    return action ? action.flatMap((path) => list(mapping(readCiFile(root, path).runs).steps)) : [step];
  };
  return list(job.steps)
    .map(mapping)
    .flatMap(inner)
    .map(mapping)
    .flatMap((step) => {
      const { shell, "working-directory": dir, with: inputs } = { ...defaults, ...step } as Mapping;
      const isShell =
        /^((ba)?sh\b|$)/.test(text(shell)) || (/^(pwsh|powershell)/.test(text(shell)) && !/\n./.test(text(step.run)));
      if (!isShell || step["continue-on-error"] === true || isForReleases(step.if)) return [];
      if (/==\s*'windows/i.test(text(step.if))) return [];
      const variables = variablesOf(workflow.env, job.env, step.env);
      // A matrix stands for its first entry. Any other expression stays, for a person to fill in.
      const filled = (value: unknown) =>
        text(value).replace(/\$\{\{\s*(matrix|env)\.([\w-]+)\s*\}\}/g, (whole, scope, name) => {
          const found = scope === "env" ? variables[name] : valuesOf(name).find((each) => each !== undefined);
          return found === undefined || typeof found === "object" ? whole : String(found);
        });
      const action = ACTIONS.find(([name]) => name.test(text(step.uses)))?.[1](mapping(inputs));
      const script = filled(step.run ?? action);
      const place = filled(dir ?? mapping(inputs)["working-directory"]) || ".";
      return script ? { file, title: text(step.name) || id, script, dir: place, variables } : [];
    });
}
