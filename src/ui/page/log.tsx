import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Text } from "../api.ts";
import { useApi } from "./client.ts";
import { ErrorMessage, Output } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { CurrentRoute } from "./route.ts";

const LINES = 500;
/** A reader who is within this many pixels of the end is taken to be following it. */
const NEAR_END = 24;

/** A prompt, a transcript or a check's output. One that is live follows its end, until the reader scrolls away. */
export function Log({ path, isLive }: { path: string; isLive: boolean }) {
  const { plan } = useContext(CurrentRoute);
  const [isRaw, setRaw] = useState(false);
  const { value, refusal } = useApi<Text>(`plans/${plan}/logs/${path}`, { every: isLive && 1000 });
  const lines = ((!isRaw && value?.readable) || value?.text || "It printed nothing.").trimEnd().split("\n");
  const isFollowing = useRef(isLive);
  const followed = useRef(0);
  if (isFollowing.current) followed.current = lines.length - 1;
  const [shown, pager, footPager] = usePagination(lines, LINES, "lines", followed.current);
  const text = shown.join("\n");

  const box = useRef<HTMLPreElement>(null);
  const isLastPage = shown.at(-1) === lines.at(-1);
  useLayoutEffect(() => {
    if (isFollowing.current && isLastPage) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text, isLastPage]);
  function onScroll() {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = box.current ?? {};
    isFollowing.current = isLive && scrollHeight - scrollTop - clientHeight < NEAR_END;
  }
  return (
    <div class="log">
      <ErrorMessage refusal={refusal} />
      {pager}
      {/* The key makes a new page start at its top. */}
      {value && <Output key={shown[0]} text={text} box={box} onScroll={onScroll} />}
      {footPager}
      {value?.readable && (
        <label class="faint">
          <input type="checkbox" checked={isRaw} onChange={() => setRaw(!isRaw)} /> Raw events
        </label>
      )}
    </div>
  );
}
