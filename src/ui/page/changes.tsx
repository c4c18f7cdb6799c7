import { parsePatch, type StructuredPatch } from "diff";
import { useContext, useMemo, useState } from "preact/hooks";
import { shellWord } from "../../core/run/retry-strategy.ts";
import type { PlanView, Text } from "../api.ts";
import { aboutTask, useApi } from "./client.ts";
import { Empty, ErrorMessage } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { CurrentRoute } from "./route.ts";

const KINDS: Record<string, string> = { "+": "added", "-": "removed", " ": "same" };
/** A longer file starts folded. */
const OPEN_ROWS = 200;

export function Changes({ view, task }: { view: PlanView; task: string }) {
  const { plan } = useContext(CurrentRoute);
  const { value, refusal } = useApi<Text>(`plans/${plan}/diff${aboutTask(task)}`, { version: view });
  const files = useMemo(() => (value?.text ? parsePatch(value.text) : []), [value?.text]);
  const [shown, pager] = usePagination(files, 20, "files");
  return (
    <section aria-label="Changes">
      <ErrorMessage refusal={refusal} />
      {pager}
      {shown.map((file) => (
        <File key={nameOf(file)} file={file} />
      ))}
      {value?.isCut && (
        <Empty
          text={`Some files are left out, because the diff is large. \`pawl diff ${shellWord(task)}\` shows them all.`}
        />
      )}
      {value && !value.isCut && files.length === 0 && <Empty text="pawl holds no changes by this task." />}
    </section>
  );
}

function nameOf({ oldFileName, newFileName }: StructuredPatch): string {
  const names = [oldFileName, newFileName].flatMap((name) => (name && name !== "/dev/null" ? name.slice(2) : []));
  return [...new Set(names)].join(" → ");
}

function rowsOf({ hunks }: StructuredPatch): { kind: string; before?: number; after?: number; text: string }[] {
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

function File({ file }: { file: StructuredPatch }) {
  const rows = useMemo(() => rowsOf(file), [file]);
  const [isOpen, setOpen] = useState(rows.length <= OPEN_ROWS);
  const [shown, pager] = usePagination(rows, 500, "lines");
  const total = (kind: string) => rows.filter((row) => row.kind === kind).length;
  return (
    <details class="file" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="name">{nameOf(file)}</span> <ins>+{total("added")}</ins> <del>−{total("removed")}</del>
      </summary>
      {pager}
      {rows.length === 0 && <Empty text={file.isBinary ? "A binary file." : "No lines changed."} />}
      <table>
        {(isOpen ? shown : []).map(({ kind, before, after, text }) => (
          <tr class={kind}>
            <td>{before}</td>
            <td>{after}</td>
            <td>{text}</td>
          </tr>
        ))}
      </table>
    </details>
  );
}
