import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";

/**
 * Every list is drawn a page at a time, so the document is no larger for 2,000 tasks than for 100.
 * Until a person turns the page, it is the one that holds the item at `follow`.
 * The second pager is for the foot of a long list, and leads back to the top.
 */
export function usePagination<Item>(
  items: Item[],
  size: number,
  noun: string,
  follow = 0,
): [shown: Item[], pager: ComponentChild, footPager: ComponentChild] {
  const [turned, setTurned] = useState<number>();
  const last = Math.max(0, Math.ceil(items.length / size) - 1);
  const followed = Math.min(last, Math.floor(Math.max(0, follow) / size));
  const page = Math.min(last, turned ?? followed);
  const range = (each: number) => `${each * size + 1}–${Math.min(items.length, (each + 1) * size)}`;

  function pager(isAtFoot: boolean) {
    function turnTo(to: number, control: HTMLElement) {
      setTurned(to === followed && follow > 0 ? undefined : to);
      if (isAtFoot) control.closest(".pager")?.parentElement?.scrollIntoView();
    }
    const button = (name: string, sign: string, to: number) => (
      <button
        type="button"
        aria-label={`${name} ${noun}`}
        disabled={to < 0 || to > last}
        onClick={({ currentTarget }) => turnTo(to, currentTarget)}
      >
        {sign}
      </button>
    );
    return (
      <div class="pager">
        <select
          aria-label={`Which ${noun}`}
          value={page}
          onChange={({ currentTarget }) => turnTo(Number(currentTarget.value), currentTarget)}
        >
          {Array.from({ length: last + 1 }, (_, each) => (
            <option value={each}>{range(each)}</option>
          ))}
        </select>
        <span>of {items.length}</span>
        {button("Previous", "‹", page - 1)}
        {button("Next", "›", page + 1)}
      </div>
    );
  }
  return [items.slice(page * size, (page + 1) * size), last > 0 && pager(false), last > 0 && pager(true)];
}
