import { useContext, useState } from "preact/hooks";
import { count } from "../../core/count.ts";
import type { Preview } from "../../core/run/decisions.ts";
import { ActionForm, Button, useAction } from "./actions.tsx";
import { aboutTask, useApi } from "./client.ts";
import { ErrorMessage, Output, Prose } from "./marks.tsx";
import { CurrentRoute } from "./route.ts";

interface MoveProps {
  kind: "restore" | "rewind";
  task: string;
}

const NAMES = { restore: "Restore", rewind: "Rewind" };

/** A decision that changes the files. It is made only from a preview, and is refused if it would do more than that. */
export function Move({ kind, task }: MoveProps) {
  const [isOpen, setOpen] = useState(false);
  const action = useAction();
  if (isOpen) return <MovePreview kind={kind} task={task} close={() => setOpen(false)} />;
  return (
    <ActionForm action={action}>
      <Button name={`${NAMES[kind]}…`} onClick={() => setOpen(true)} />
    </ActionForm>
  );
}

function MovePreview({ kind, task, close }: MoveProps & { close(): void }) {
  const { plan } = useContext(CurrentRoute);
  const action = useAction();
  const path = `plans/${plan}/preview${aboutTask(task)}&kind=${kind}`;
  const { value: preview, refusal } = useApi<Preview>(path, { version: action.refusal });
  const confirm = async () => preview && (await action.decide({ kind, task, answers: preview.id })) && close();
  return (
    <section class="card held" aria-label="Preview">
      <ErrorMessage refusal={refusal} />
      {preview && (
        <>
          <h3>
            This would change {count(preview.tasks.length, "task")} and {count(preview.files.length, "file")}
          </h3>
          {preview.tasks.map(({ id, title, change }) => (
            <p>
              <span class="faint">{change === "restored" ? "Comes back" : "Taken out"}</span>{" "}
              <span class="id">{id}</span> <Prose text={title} />
            </p>
          ))}
          {preview.files.length > 0 && <Output text={preview.files.join("\n")} />}
          <p class="faint">Commits stay, and a ref keeps whatever is taken out.</p>
        </>
      )}
      <ActionForm action={action}>
        {preview && <Button name={`${NAMES[kind]} ${task}`} isMain onClick={confirm} />}
        <Button name="Cancel" onClick={close} />
      </ActionForm>
    </section>
  );
}
