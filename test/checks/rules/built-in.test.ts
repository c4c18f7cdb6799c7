import { describe, expect, test } from "vitest";
import { loadRules } from "../../../src/checks/rules/apply-rules.ts";
import { BUILT_IN } from "../../../src/checks/rules/built-in.ts";
import { added } from "./changes.ts";

const rules = await loadRules({ root: ".", paths: [] });
const inModule = (code) => `defmodule Shop.Thing do\n${code}\nend\n`;
const inFunction = (code) => `def run(x, socket) do\n${code}\nend`;
const migration = "priv/repo/migrations/1_change.exs";
const worker = (code) => `use Oban.Worker\n${code}`;
const mount = (code) => `use ShopWeb, :live_view\ndef mount(_, _, socket) do\n${code}\nend`;

// A line that a rule must report ends in `# ! rule` if it is certain, and `# ? rule` if not. No other may be reported.
const CASES = {
  money: `
    field :price, :float # ! no-float-money
    field(:unit_price, :float, default: 0.0) # ! no-float-money
    field :café_price, :float # ! no-float-money
    field :amount_due, :float # ! no-float-money
    field :total, :float # ! no-float-money
    field :white_balance, :float # ? possible-float-money
    field :discount_rate, :float # ? possible-float-money
    field :rate_limit, :float
    field :heart_rate, :float
    field :total_distance, :float
    field :feedback_score, :float
    field :coffee, :float
    field :price, :decimal
    field :cost, :string, default: :float
    # field :price, :float
    @doc "field :price, :float"`,
  atoms: inFunction(`
    String.to_atom(x) # ! no-string-to-atom
    x
    |> String.trim()
    |> String.to_atom() # ! no-string-to-atom
    Enum.map(x, &String.to_atom/1) # ! no-string-to-atom
    String.to_atom("a_#{x}") # ! no-string-to-atom
    :"a_#{x}" # ? possible-dynamic-atom
    Jason.decode!(x, keys: :atoms) # ? possible-dynamic-atom
    Jason.decode!(x, keys: :atoms!)
    String.to_atom("fixed")
    "fixed" |> String.to_atom()
    String.to_existing_atom(x)
    MyString.to_atom(x)
    # String.to_atom(x)
    "String.to_atom(x)"`),
  "atoms at compile time": `
    @names Enum.map(~w(a b), &String.to_atom/1)
    @more Enum.map(~w(a b), fn name -> String.to_atom(name) end)
    for name <- ~w(a b) do
      key = String.to_atom(name)
      def unquote(String.to_atom(name))(), do: unquote(key)
    end
    defmacro named(name), do: String.to_atom(name)
    def short(x), do: String.to_atom(x) # ! no-string-to-atom
    get "/:name" do
      String.to_atom(name) # ! no-string-to-atom
    end`,
  raw: inFunction(`
    raw(x) # ! no-raw-html
    Phoenix.HTML.raw(x.bio) # ! no-raw-html
    x |> raw() # ! no-raw-html
    raw(unsafe) # ! no-raw-html
    raw(markdown(x)) # ? possible-raw-html
    raw("<b>#{x}</b>") # ? possible-raw-html
    raw("<br>")
    raw(HtmlSanitizeEx.basic_html(x))
    x |> sanitize() |> raw()
    raw(safe_html)
    draw(x)
    Socket.raw(x)
    x.raw`),
  "a raw of its own": "@spec raw(binary) :: binary\ndef raw(x), do: x\ndef run(x), do: raw(x)",
  processes: `
    def run, do: GenServer.start_link(Cache, []) # ! no-unsupervised-process
    def count, do: Agent.start_link(fn -> 0 end) # ! no-unsupervised-process
    def brief do
      {:ok, pid} = Agent.start_link(fn -> 0 end)
      Agent.stop(pid)
    end`,
  "a supervised process": "def start_link(x) when is_list(x), do: GenServer.start_link(__MODULE__, x)",
  "a process named by a child spec":
    "def spec, do: %{id: :a, start: {__MODULE__, :boot, []}}\ndef boot, do: Agent.start_link(fn -> 0 end)",
  queries: inFunction(`
    from(a in A, b in B, select: a) # ! no-implicit-cross-join
    from a in A,
      b in B # ! no-implicit-cross-join
    from(a in A, join: b in B, on: a.id == b.a_id, where: a.id in ^x)
    from(a in A, cross_join: b in B)
    check(a in A, b in B)
    from(a in A, where: a.id == x) # ? unpinned-query-value
    where(A, [a], a.id == ^x)
    Repo.query!("SELECT * FROM a WHERE id = #{x}") # ? interpolated-sql
    Repo.query!("SELECT * FROM a WHERE id = $1", ["#{x}"])`),
  assign_new: inFunction(`
    assign_new(socket, :current_user, fn -> x end) # ! no-stale-assign-new
    socket |> assign_new(:locale, fn -> x end) # ! no-stale-assign-new
    assign_new(socket, :locale_names, fn -> :locale end)
    assign(socket, :locale, x)`),
  "the hook that phx.gen.auth writes":
    "def on_mount(:user, _, session, socket), do: {:cont, load(socket, session)}\n" +
    "defp load(socket, session), do: Phoenix.Component.assign_new(socket, :current_user, fn -> session end)",
  mount: mount(`
    Phoenix.PubSub.subscribe(Shop.PubSub, "a") # ? subscribe-before-connected
    if connected?(socket), do: Orders.subscribe()
    connected?(socket) && Orders.subscribe()
    Repo.get!(Order, 1) # ? query-in-mount
    assign_async(socket, :a, fn -> Repo.all(Order) end)
    assign(socket, orders: Orders.list_orders()) # ? list-without-stream
    stream(socket, :orders, Orders.list_orders())`),
  events: `
    def handle_event("delete", %{"id" => id}, socket) do
      Orders.delete_order(id) # ? event-without-authorization
    end
    def handle_event("save", params, socket), do: Orders.update_order(socket.assigns.current_scope, params)
    def handle_event("hide", _, socket), do: {:noreply, assign(socket, a: List.delete_at([], 0))}`,
  "job arguments": worker(`
    def perform(%Oban.Job{args: %{id: id}}), do: id # ! oban-atom-keys
    def perform(%Oban.Job{args: %{id: id} = args} = job) when id > 0, do: {args, job} # ! oban-atom-keys
    def perform(%Oban.Job{args: %{"id" => id}, attempt: 1}), do: log(%{args: %{id: id}})
    def perform(%Oban.Job{args: %{}}), do: :ok
    def now(id), do: perform(%Oban.Job{args: %{id: id}})`),
  "a perform that is not Oban's": "def perform(%{args: %{id: id}}), do: id",
  "structs in jobs": `
    def one(%User{} = user), do: MailWorker.new(%{user: user}) # ? oban-struct-args
    def two, do: %{"user" => %User{}} |> MailWorker.new() # ? oban-struct-args
    def three(%User{} = user, name), do: MailWorker.new(%{user_id: user.id, name: name})`,
  "repeated jobs": worker(`
    def perform(%{args: %{"a" => a}}), do: Billing.charge(a) # ? oban-not-idempotent
    def perform(%{args: %{"b" => b}}), do: Repo.insert(b, on_conflict: :nothing)`),
};

const MIGRATION = `
  def up do
    create table(:orders) do
      add :total, :float # ! no-float-money
      add :name, :string, null: false
    end
    create index(:orders, [:name])
    create unique_index(:users, [:email]) # ? blocking-index
    create index(:users, [:name], concurrently: true)
    alter table(:users) do
      add :role, :string, null: false # ? required-column-without-default
      add :age, :integer, null: false, default: 0
      remove :nick # ? destructive-migration
    end
  end
  def down do
    drop table(:orders)
    alter table(:users), do: modify(:balance, :float)
  end`;

const TEMPLATE = `
  <%= raw @bio %> # ! no-raw-html
  <p class={["a", @b]} title="{raw(@title)}">{raw(@post.body)}</p> # ! no-raw-html
  <%= if @show do %>
    <%= case @kind do %>
      <% :a -> %> <%= @bio |> raw() %> # ! no-raw-html
      <% _ -> %> raw(text) is prose, and so is "it's"
    <% end %>
  <% else %>
    <.card :for={x <- @xs} {@rest} kind={String.to_atom(x)} /> # ! no-string-to-atom
  <% end %>
  <%!-- {raw(@bio)} <%= raw @bio %> --%>
  <%# raw(@bio) %> <% # raw(@bio) %> <%%= raw(@bio) %>
  <!-- {raw(@bio)} -->
  <script>if (a) { raw(b) }</script>
  <code phx-no-curly-interpolation>{raw(@bio)}</code>
  <script>let a = "<%= raw @json %>"</script> # ! no-raw-html
  <p title="{raw(@title)}">{raw("<br>")} {"raw(x)"} é</p>
  <p>{
    raw(@bio) # ! no-raw-html
  }</p>`;

const MARK = / # ([!?]) ([\w-]+)$/;

async function expectMarked(path, marked, save = (text) => text) {
  const lines = marked.split("\n");
  const expected = lines.flatMap((line, index) => (MARK.test(line) ? `${index + 1}${MARK.exec(line)[0]}` : []));
  const findings = await rules.check([added(path, save(lines.map((line) => line.replace(MARK, "")).join("\n")))]);
  expect(findings.map(({ line, certain, rule }) => `${line} # ${certain ? "!" : "?"} ${rule}`)).toEqual(expected);
}

describe("the built-in rules", () => {
  test.for(Object.entries(CASES))("%s", ([, code]) => expectMarked("lib/shop/thing.ex", inModule(code)));
  test("migrations", () => expectMarked(migration, inModule(MIGRATION)));
  test("a template file", () => expectMarked("lib/shop_web/page.html.heex", TEMPLATE));

  test("template sigils, but not their examples in docs", () => {
    const render = `def render(assigns) do\n~H"""${TEMPLATE}\n"""\nend`;
    return expectMarked("lib/page.ex", inModule(`@doc "~H[{raw(@a)}]"\n${render}\n${render}`));
  });

  test("braces are text outside HEEx", () =>
    expectMarked("lib/page.html.eex", "{raw(@a)}\n<%= raw(@a) %> # ! no-raw-html"));

  test("a byte-order mark and CRLF change nothing", async () => {
    const save = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    await expectMarked("lib/thing.ex", inModule(`${CASES.atoms}\n${CASES["job arguments"]}`), save);
    await expectMarked("lib/page.html.heex", TEMPLATE, save);
  });

  test.for(["test/a_test.exs", "test/support/case.ex", "apps/a/test/b.ex", "config/runtime.exs", "lib/mix/tasks/a.ex"])(
    "%s may make atoms and start processes",
    (path) => expectMarked(path, inModule(inFunction("String.to_atom(x)\nAgent.start_link(x)"))),
  );

  test("each has a case above", () => {
    const marked = [...Object.values(CASES), MIGRATION].join("\n");
    expect(BUILT_IN.filter(({ id }) => !marked.includes(` ${id}`))).toEqual([]);
  });
});
