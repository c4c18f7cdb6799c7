/**
 * The provider SDKs inside pi retry on their own, in silence, for as long as `retry-after` says. This turns that off
 * by the header that they obey, and reports the delay. pi's own retries, which it announces, remain.
 */
export const withoutLongWaits =
  (original: typeof fetch, report: (line: string) => void): typeof fetch =>
  async (...args) => {
    const response = await original(...args);
    if (response.status !== 429 && response.status < 500) return response;
    const delay = response.headers.get("retry-after");
    if (delay) report(`pawl: retry-after: ${delay}`);
    const headers = new Headers(response.headers);
    headers.set("x-should-retry", "false");
    return new Response(response.body, { status: response.status, statusText: response.statusText, headers });
  };
