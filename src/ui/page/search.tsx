import { Fragment } from "preact";
import type { Listing, SearchResult } from "../api.ts";
import { useApi } from "./client.ts";
import { Empty, ErrorMessage, Prose } from "./marks.tsx";
import { linkTo, useTitle } from "./route.ts";
import { TaskRow } from "./task-list.tsx";

/** The tasks of every plan that have all the words of the query. */
export function Search({ query, listing }: { query: string; listing?: Listing }) {
  const { value, refusal } = useApi<SearchResult>(`search?q=${encodeURIComponent(query)}`, { version: listing });
  const left = value ? value.total - value.matches.length : 0;
  useTitle(`Search for ${query}`);
  return (
    <main aria-label="Search">
      <ErrorMessage refusal={refusal} />
      <h1>
        Search for <Prose text={query} />
      </h1>
      {value?.matches.map(({ plan, task }, index, all) => (
        <Fragment key={`${plan.id} ${task.id}`}>
          {plan.id !== all[index - 1]?.plan.id && (
            <h2 class="phase">
              <a href={linkTo({ plan: plan.id })}>
                {plan.title && <Prose text={plan.title} />} <span class="id">{plan.path}</span>
              </a>
            </h2>
          )}
          <TaskRow task={task} link={{ href: linkTo({ plan: plan.id, task: task.id }) }} />
        </Fragment>
      ))}
      {value?.total === 0 && <Empty text="No task in any plan matches." />}
      {left > 0 && <Empty text={`There are ${left} more. Add a word to narrow the search.`} />}
    </main>
  );
}
