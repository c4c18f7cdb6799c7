/**
 * `project_eval` gives an exception back as ordinary text, and inspects its result with a limit of 4,096 characters.
 * So the code sent to it ends in a verdict of our own, short and in Base64.
 */
const VERDICT = `"pawl-verdict:#{status}:#{Base.encode64(binary_part(output, 0, min(byte_size(output), 2400)))}"`;

export function readVerdict(text: string): { status: string; output: string } | undefined {
  const [, status, output = ""] = [...text.matchAll(/pawl-verdict:(\w+):([\w+/=]*)/g)].at(-1) ?? [];
  return status ? { status, output: Buffer.from(output, "base64").toString() } : undefined;
}

export const reportCwd = `{status, output} = {:ok, File.cwd!()}\n${VERDICT}`;

/** The code travels as data, so that not even a stray `end` in it can leave the transactions. */
export const rolledBack = (code: string): string => `
repos =
  for {app, _, _} <- Application.loaded_applications(),
      repo <- Application.get_env(app, :ecto_repos, []),
      Process.whereis(repo),
      uniq: true,
      do: repo

run = fn ->
  try do
    {value, _} = Code.eval_string(Base.decode64!("${Buffer.from(code).toString("base64")}"), repos: repos)
    {:ok, if(is_binary(value), do: value, else: inspect(value))}
  catch
    kind, reason -> {:failed, Exception.format_banner(kind, reason, __STACKTRACE__)}
  end
end

wrapped =
  Enum.reduce(repos, run, fn repo, inner ->
    fn ->
      {:error, {:pawl, verdict}} = repo.transaction(fn -> repo.rollback({:pawl, inner.()}) end)
      verdict
    end
  end)

# A database that cannot open a transaction says nothing about the code.
{status, output} =
  try do
    wrapped.()
  catch
    _, _ -> {:unavailable, ""}
  end

${VERDICT}`;
