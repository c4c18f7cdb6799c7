defmodule Pawl.ExUnitReporter do
  @moduledoc "An ExUnit formatter that writes each test's result to PAWL_TEST_REPORT."
  use GenServer

  def init(_options) do
    report(~s("begin"))
    {:ok, nil}
  end

  def handle_cast({:test_finished, test}, state) do
    # A doctest's name ends in its number, which any doctest above it would change.
    name = test.name |> to_string() |> String.replace(~r/^test |(?<=\d) \(\d+\)$/, "")
    {status, failure} = verdict(test)
    fields = [file: test.tags.file, name: name, status: status, failure: failure]
    report("{" <> Enum.map_join(fields, ",", fn {key, text} -> ~s("#{key}":"#{escape(text)}") end) <> "}")
    {:noreply, state}
  end

  def handle_cast(event, state) do
    if is_tuple(event) and elem(event, 0) == :suite_finished, do: report(~s("end"))
    {:noreply, state}
  end

  defp verdict(%{state: nil}), do: {"passed", ""}
  defp verdict(%{state: {:invalid, _}}), do: {"failed", "setup_all failed"}

  defp verdict(%{state: {:failed, failures}} = test),
    do: {"failed", ExUnit.Formatter.format_test_failure(test, failures, 1, 80, fn _, text -> text end)}

  defp verdict(_), do: {"skipped", ""}

  # Elixir has had JSON only since 1.18.
  defp escape(text) do
    for <<byte <- text>>, into: "" do
      if byte < 32 or byte in [?", ?\\], do: "\\u00" <> Base.encode16(<<byte>>), else: <<byte>>
    end
  end

  defp report(line), do: File.write!(System.fetch_env!("PAWL_TEST_REPORT"), line <> "\n", [:append])
end
