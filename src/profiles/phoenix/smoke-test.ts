import type { FileChange } from "../../core/changes.ts";
import type { PlanTask } from "../../core/plan.ts";
import { codeOf, modulesIn } from "./project.ts";

/**
 * Elixir code for `Tidewave.smoke` that exercises a finished feature's schemas, workers and pages. It cannot know what valid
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
  const pages = named(/^[ \t]*use (?:[\w.]+, *:\w*live_view\b|Phoenix\.LiveView\b(?!\.))/m);
  if (schemas.length + workers.length + pages.length === 0) return undefined;

  const versions = changes.flatMap(
    ({ path, after }) => (after && /\/migrations\/(\d+)_[^/]*\.exs$/.exec(path)?.[1]) || [],
  );
  return `${PROBE}${schemas.length > 0 ? SCHEMA : ""}${workers.length > 0 ? WORKER : ""}${pages.length > 0 ? PAGE : ""}
versions = [${versions.join(", ")}]
results = [${[
    ...schemas.map((name) => `probe.(${name}, fn -> schema.(${name}, versions) end)`),
    ...workers.map((name) => `probe.(${name}, fn -> worker.(${name}) end)`),
    ...pages.map((name) => `probe.(${name}, fn -> page.(${name}) end)`),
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

/** Opens a LiveView as a visitor who is not logged in. The request runs in this process, so inside the transaction. */
const PAGE = `
page = fn module ->
  siblings = module |> Application.get_application() |> Application.spec(:modules) |> Enum.filter(&Code.ensure_loaded?/1)
  [endpoint] = Enum.filter(siblings, &function_exported?(&1, :__sockets__, 0))

  routes =
    for router <- siblings,
        function_exported?(router, :__routes__, 0),
        %{verb: :get, path: path, metadata: %{phoenix_live_view: view}} <- Phoenix.Router.routes(router),
        elem(view, 0) == module and not String.contains?(path, [":", "*"]),
        do: {path, Phoenix.Router.route_info(router, "GET", path, "localhost").pipe_through}

  if routes == [], do: raise("it has no route without parameters")

  faults =
    Enum.flat_map(routes, fn {path, pipelines} ->
      guard = Enum.find(pipelines, &(to_string(&1) =~ ~r/^(require|ensure)_(auth|admin|log|user)/))

      try do
        %{status: status} = endpoint.call(Plug.Test.conn(:get, "http://localhost" <> path), [])
        if guard && status == 200, do: ["GET #{path} lets an anonymous visitor past #{inspect(guard)}"], else: []
      rescue
        error ->
          # A missing record, a pending migration or a database that is down is not the page's fault.
          if Plug.Exception.status(error) != 500 or inspect(error.__struct__) =~ "DBConnection", do: reraise(error, __STACKTRACE__)
          ["GET #{path} raised #{inspect(error.__struct__)}: #{String.slice(Exception.message(error), 0, 400)}"]
      end
    end)

  if faults == [], do: {:ok, "opened " <> Enum.map_join(routes, ", ", &elem(&1, 0))}, else: {:failed, Enum.join(faults, "; ")}
end
`;
