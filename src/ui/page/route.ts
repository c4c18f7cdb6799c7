import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";

/** What is on show. It is kept in the address, so that Back and a reload work. */
export interface Route {
  plan?: string;
  epic?: string;
  view?: string;
  task?: string;
}

export const CurrentRoute = createContext<Route>({});

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export const linkTo = (place: Route): string =>
  `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;

/** The attributes of a link that opens a task, and changes nothing else. */
export function useTaskLink() {
  const route = useContext(CurrentRoute);
  return (task: string) => ({ href: linkTo({ ...route, task }), "aria-current": task === route.task || undefined });
}
