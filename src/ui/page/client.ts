import { useLayoutEffect, useState } from "preact/hooks";
import type { ApiError } from "../api.ts";

const TOKEN = new URLSearchParams(location.search).get("token") ?? "";
const GONE: ApiError = {
  error: "pawl ui does not answer, so this may be out of date.",
  hints: ["If it has ended, start it again and open the address that it prints."],
};
const EXPIRED: ApiError = {
  error: "This address has expired, so this may be out of date.",
  hints: ["pawl ui has been started again. Open the new address that it printed."],
};

/** With neither, nothing has changed since the `etag` that was sent. */
export interface ApiResponse<Value> {
  value?: Value;
  refusal?: ApiError;
  etag?: string;
}

/** `path` follows `/api/`, and may have a query. */
export async function requestApi<Value>(path: string, init: RequestInit): Promise<ApiResponse<Value>> {
  const url = new URL(`/api/${path}`, location.origin);
  url.searchParams.set("token", TOKEN);
  try {
    const response = await fetch(url, init);
    if (response.status === 304) return {};
    if (response.status === 403) return { refusal: EXPIRED };
    const body = await response.json();
    return response.ok ? { value: body, etag: response.headers.get("ETag") ?? undefined } : { refusal: body };
  } catch {
    return { refusal: GONE };
  }
}

interface Refresh {
  /** Ask again this many milliseconds after each answer. */
  every?: number | false;
  /** Ask again whenever this changes. */
  version?: unknown;
}

/** What the server says at `path`. The last good value outlives a refusal. */
export function useApi<Value>(path: string, { every, version }: Refresh = {}): ApiResponse<Value> {
  const [known, setKnown] = useState<ApiResponse<Value> & { path?: string }>({});
  useLayoutEffect(() => {
    const leaving = new AbortController();
    let timer: number | undefined;
    async function refresh(etag?: string) {
      const answer = await requestApi<Value>(path, {
        signal: leaving.signal,
        headers: etag ? { "If-None-Match": etag } : {},
      });
      if (leaving.signal.aborted) return;
      if (answer.value !== undefined) setKnown({ path, value: answer.value });
      if (answer.refusal) setKnown((last) => ({ ...(last.path === path && last), path, refusal: answer.refusal }));
      if (every) timer = setTimeout(refresh, every, answer.refusal ? undefined : (answer.etag ?? etag));
    }
    refresh();
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, [path, every, version]);
  return known.path === path ? known : {};
}

export const aboutTask = (id: string | undefined): string => (id ? `?task=${encodeURIComponent(id)}` : "");
