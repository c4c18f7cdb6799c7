import { LOGO } from "./logo.ts";

const ICON = encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#4f5bd5" d="${LOGO}"/></svg>`,
);

/** All the HTML there is. No text from a plan or an agent is ever put into markup. */
export const pageHtml = (token: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>pawl</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<link rel="stylesheet" href="/ui-page.css?token=${token}">
<script type="module" src="/ui-page.js?token=${token}"></script>
<body><noscript>This page needs JavaScript. <code>pawl report</code> does not.</noscript></body>
</html>
`;
