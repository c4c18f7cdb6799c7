import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";

/** What is on show. It is kept in the address, so that a link, Back and a reload work. */
export interface Route {
  /** Its id. A link that a person writes may give its path or its slug. */
  plan?: string;
  epic?: string;
  search?: string;
  view?: string;
  task?: string;
  /** These two are within the task's panel. */
  tab?: string;
  attempt?: string;
}

export const CurrentRoute = createContext<Route>({});

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export const linkTo = (place: Route): string =>
  `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;

/** The attributes of a link that opens a task, and changes nothing else. */
export function useTaskLink() {
  const route = useContext(CurrentRoute);
  return (task: string) => ({
    href: linkTo({ ...route, task, attempt: undefined }),
    "aria-current": task === route.task || undefined,
    "data-task": task,
  });
}

/** The one of `tabs` that the address names, in any case, or else the first. */
export function chooseTab<Tab>(tabs: Record<string, Tab>, wanted = ""): [string, Tab] {
  const all = Object.entries(tabs);
  return all.find(([name]) => name.toLowerCase() === wanted.toLowerCase()) ?? (all[0] as [string, Tab]);
}

/** A layout effect, because a tab in the background draws no frames and so would put off any other. */
export function useTitle(...parts: (string | undefined)[]): void {
  const title = parts.filter(Boolean).join(" · ") || "pawl";
  useLayoutEffect(() => {
    document.title = title;
  }, [title]);
}
