import { parsePatch } from "diff";
import { useContext, useMemo, useState } from "preact/hooks";
import type { FileDiff } from "../../core/file-diff.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { describeFile } from "../../report/describe-file.ts";
import type { PlanView, TaskChanges } from "../api.ts";
import { aboutTask, useApi } from "./client.ts";
import { Empty, ErrorMessage } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { CurrentRoute, linkTo } from "./route.ts";

const KINDS: Record<string, string> = { "+": "added", "-": "removed", " ": "same" };
/** A longer file starts folded. */
const OPEN_ROWS = 200;

export function Changes({ view, task }: { view: PlanView; task: string }) {
  const route = useContext(CurrentRoute);
  const own = view.attempts.filter(({ tasks }) => tasks.includes(task));
  const attempts = [...new Map(own.map((attempt) => [attempt.number, attempt])).values()];
  const path = `plans/${route.plan}/changes${aboutTask(task)}&attempt=${encodeURIComponent(route.attempt ?? "")}`;
  const { value, refusal } = useApi<TaskChanges>(path, { version: view, every: own.at(-1)?.end === "open" && 3000 });
  const [shown, pager, footPager] = usePagination(value?.files ?? [], 20, "files");
  const choice = (name: string, attempt?: string) => (
    <a href={linkTo({ ...route, attempt })} aria-current={attempt === route.attempt}>
      {name}
    </a>
  );
  return (
    <section aria-label="Changes">
      {attempts.length > 1 && (
        <nav class="choices" aria-label="Attempts">
          {choice("Whole task")}
          {attempts.map(({ number, end }) => choice(`Attempt ${number}, ${end}`, String(number)))}
        </nav>
      )}
      <ErrorMessage refusal={refusal} />
      {value?.notes.map((note) => (
        <p class="quote">{note}</p>
      ))}
      {pager}
      {shown.map((file) => (
        <File key={file.path} file={file} />
      ))}
      {footPager}
      {value?.files.some(({ patch }) => patch === "") && (
        <Empty text={`\`pawl diff ${shellWord(task)}\` has room for larger files than the page has.`} />
      )}
      {value?.files.length === 0 && <Empty text="No file was changed." />}
    </section>
  );
}

function rowsOf(patch: string): { kind: string; before?: number; after?: number; text: string }[] {
  const hunks = patch.includes("\n@@ ") ? parsePatch(patch).flatMap((part) => part.hunks) : [];
  return hunks.flatMap(({ oldStart, newStart, lines }, index) => {
    let [before, after] = [oldStart, newStart];
    const rows = lines.map((line) => {
      const kind = KINDS[line.charAt(0)];
      if (!kind) return { kind: "gap", text: line };
      return {
        kind,
        before: kind === "added" ? undefined : before++,
        after: kind === "removed" ? undefined : after++,
        text: line,
      };
    });
    return index > 0 ? [{ kind: "gap", text: "⋯" }, ...rows] : rows;
  });
}

function File({ file }: { file: FileDiff }) {
  const rows = useMemo(() => rowsOf(file.patch), [file.patch]);
  const [isOpen, setOpen] = useState(rows.length <= OPEN_ROWS);
  const [shown, pager, footPager] = usePagination(rows, 500, "lines");
  const total = (kind: string) => rows.filter((row) => row.kind === kind).length;
  return (
    <details class="file" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <bdi class="name" dir="ltr">
          {[file.oldPath, file.path].filter(Boolean).join(" → ")}
        </bdi>{" "}
        {rows.length > 0 && (
          <>
            <ins>+{total("added")}</ins> <del>−{total("removed")}</del>{" "}
          </>
        )}
        <span class="faint">{describeFile(file)}</span>
      </summary>
      {pager}
      <table>
        {(isOpen ? shown : []).map(({ kind, before, after, text }) => (
          <tr class={kind}>
            <td>{before}</td>
            <td>{after}</td>
            <td>{text}</td>
          </tr>
        ))}
      </table>
      {footPager}
    </details>
  );
}
