const CALLBACK = "http://127.0.0.1/callback";

/** Gets a user's OAuth token as a browser and an application would. `token` is their personal one. */
export async function oauthToken(url, { user, password, token }) {
  const cookies = new Map();
  async function visit(path, form) {
    const headers = { cookie: [...cookies].map((pair) => pair.join("=")).join("; ") };
    const posted = form && { method: "POST", body: new URLSearchParams({ _csrf: cookies.get("_csrf"), ...form }) };
    const reply = await fetch(url + path, { headers, redirect: "manual", ...posted });
    for (const line of reply.headers.getSetCookie()) cookies.set(.../^([^=]+)=([^;]*)/.exec(line).slice(1));
    if (reply.status >= 400) throw new Error(`${path}: ${reply.status} ${await reply.text()}`);
    return reply;
  }

  const registered = await fetch(`${url}/api/v1/user/applications/oauth2`, {
    method: "POST",
    headers: { authorization: `token ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ name: "tests", redirect_uris: [CALLBACK], confidential_client: true }),
  });
  const { client_id, client_secret } = await registered.json();
  const client = { client_id, redirect_uri: CALLBACK, state: "tests" };

  await visit("/user/login", { user_name: user, password });
  await visit(`/login/oauth/authorize?${new URLSearchParams({ ...client, response_type: "code" })}`);
  const granted = await visit("/login/oauth/grant", { ...client, granted: "true" });
  const code = new URL(granted.headers.get("location")).searchParams.get("code");
  const exchange = { ...client, client_secret, code, grant_type: "authorization_code" };
  return (await (await visit("/login/oauth/access_token", exchange)).json()).access_token;
}
