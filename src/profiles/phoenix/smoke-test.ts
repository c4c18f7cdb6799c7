import type { FileChange } from "../../core/changes.ts";
import type { PlanTask } from "../../core/plan.ts";
import { codeOf, modulesIn } from "./project.ts";

/**
 * Elixir code for `Tidewave.smoke` that exercises a finished feature's schemas and workers. It cannot know what valid
 * data is, so it fails only on errors that no data would avoid, and reports any other as not checked.
 */
export function smokeTest(tasks: readonly PlanTask[], changes: readonly FileChange[]): string | undefined {
  if (tasks.length > 0 && tasks.every(({ tags }) => tags.includes("direct"))) return undefined;
  const modules = changes
    .filter(({ path }) => /(?:^|\/)lib\/.*\.ex$/.test(path))
    .flatMap(({ after = "" }) => modulesIn(codeOf(after)));
  const named = (pattern: RegExp) => modules.filter(({ code }) => pattern.test(code)).map(({ name }) => name);
  const schemas = named(/^[ \t]*schema[ (]+"/m);
  const workers = named(/^[ \t]*use Oban\.(?:Pro\.)?Worker\b/m);
  if (schemas.length + workers.length === 0) return undefined;

  const versions = changes.flatMap(
    ({ path, after }) => (after && /\/migrations\/(\d+)_[^/]*\.exs$/.exec(path)?.[1]) || [],
  );
  return `${PROBE}${schemas.length > 0 ? SCHEMA : ""}${workers.length > 0 ? WORKER : ""}
versions = [${versions.join(", ")}]
results = [${[
    ...schemas.map((name) => `probe.(${name}, fn -> schema.(${name}, versions) end)`),
    ...workers.map((name) => `probe.(${name}, fn -> worker.(${name}) end)`),
  ].join(", ")}]
failures = for {:failed, line} <- results, do: line
if failures != [], do: raise(Enum.join(failures, "\\n"))
Enum.map_join(results, "\\n", &elem(&1, 1))`;
}

/** The messages of PostgreSQL, SQLite and MySQL for a missing column, and of Ecto for a field of the wrong type. */
const PROBE = `
drift = ~r/undefined_column|no such column|has no column named|Unknown column|cannot load .* as type/s

probe = fn module, check ->
  {status, text} =
    try do
      check.()
    rescue
      error ->
        message = Exception.message(error)
        if message =~ drift, do: {:failed, message}, else: {:ok, "not checked further: " <> hd(String.split(message, "\\n"))}
    end

  {status, "#{inspect(module)}: #{text}"}
end

# A savepoint keeps a refused statement from spoiling the transaction for the next.
opts = [mode: :savepoint]
`;

const SCHEMA = `
require Ecto.Query

schema = fn module, versions ->
  unless match?([_], repos), do: raise("it needs exactly one running repo")
  [repo] = repos
  applied = if versions == [], do: [], else: List.flatten(repo.query!("SELECT version FROM schema_migrations", [], opts).rows)
  if versions -- applied != [], do: raise("its migrations have not run")

  row = repo.one(Ecto.Query.limit(module, 1), opts) || repo.insert!(struct(module), opts)
  row |> repo.reload!(opts) |> repo.preload(module.__schema__(:associations), opts)
  {:ok, "fetched a record and its associations"}
end
`;

/** It goes through the repo, since `Oban.insert` would run the job where Oban is set to work inline. */
const WORKER = `
worker = fn module ->
  changeset = module.new(%{})
  %{repo: repo, prefix: prefix} = Oban.config()
  unless repo in repos, do: raise("Oban's repo cannot be rolled back")

  case Keyword.delete(changeset.errors, :args) do
    [] -> {:ok, "inserted a job, which is #{repo.insert!(changeset, [prefix: prefix || nil] ++ opts).state}"}
    errors -> {:failed, "its jobs are invalid: #{inspect(errors)}"}
  end
end
`;
