import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";

/**
 * Every list is drawn a page at a time, so the document is no larger for 2,000 tasks than for 100.
 * Until a person turns the page, it is the one that holds the item at `follow`.
 */
export function usePagination<Item>(items: Item[], size: number, noun: string, follow = 0): [Item[], ComponentChild] {
  const [turned, turnTo] = useState<number>();
  const last = Math.max(0, Math.ceil(items.length / size) - 1);
  const page = Math.min(last, turned ?? Math.floor(Math.max(0, follow) / size));
  const shown = items.slice(page * size, (page + 1) * size);
  const range = (each: number) => `${each * size + 1}–${Math.min(items.length, (each + 1) * size)}`;
  const turn = (name: string, sign: string, to: number) => (
    <button type="button" aria-label={`${name} ${noun}`} disabled={to < 0 || to > last} onClick={() => turnTo(to)}>
      {sign}
    </button>
  );
  const pager = last > 0 && (
    <div class="pager">
      <select aria-label={`Which ${noun}`} value={page} onChange={(event) => turnTo(Number(event.currentTarget.value))}>
        {Array.from({ length: last + 1 }, (_, each) => (
          <option value={each}>{range(each)}</option>
        ))}
      </select>
      <span>of {items.length}</span>
      {turn("Previous", "‹", page - 1)}
      {turn("Next", "›", page + 1)}
    </div>
  );
  return [shown, pager];
}
