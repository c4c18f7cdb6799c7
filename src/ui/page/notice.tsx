import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";

const NOTICE_MS = 8000;

type Notice = { text: string };

const CurrentNotice = createContext<{ latest?: Notice; announce(text: string): void }>({ announce() {} });

/** Tells the person what an action did. The form that made it may be gone by then. */
export const useAnnounce = () => useContext(CurrentNotice).announce;

/** Changes with each action, after which the page asks the server again at once. */
export const useLatestNotice = () => useContext(CurrentNotice).latest;

export function Notices({ children }: { children: ComponentChildren }) {
  const [latest, setLatest] = useState<Notice>();
  const [expired, setExpired] = useState<Notice>();
  useEffect(() => {
    const timer = setTimeout(setExpired, NOTICE_MS, latest);
    return () => clearTimeout(timer);
  }, [latest]);
  return (
    <CurrentNotice.Provider value={{ latest, announce: (text) => setLatest({ text }) }}>
      {children}
      <div class="notice" role="status">
        {latest !== expired && latest?.text}
      </div>
    </CurrentNotice.Provider>
  );
}
