import { halves } from "./model-server-anthropic.ts";

const problem = (code, status, message, ...details) => [code, { error: { code, status, message, details } }];
const detail = (type, fields) => ({ "@type": `type.googleapis.com/google.rpc.${type}`, ...fields });

const dailyQuota = () =>
  problem(
    429,
    "RESOURCE_EXHAUSTED",
    "You exceeded your current quota.",
    detail("QuotaFailure", { violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel-FreeTier" }] }),
  );

/** Gemini generateContent: Gemini CLI. */
export const gemini = {
  route: /generateContent$/i,
  messages: (body) => body.contents,
  toolResult: '"functionResponse":',
  errors: {
    401: () => problem(401, "UNAUTHENTICATED", "API key not valid. Please pass a valid API key."),
    429: () => problem(429, "RESOURCE_EXHAUSTED", "Quota exceeded.", detail("RetryInfo", { retryDelay: "1s" })),
    500: () => problem(500, "INTERNAL", "Internal error encountered."),
    529: () => problem(503, "UNAVAILABLE", "The model is overloaded. Please try again later."),
    toolong: () =>
      problem(400, "INVALID_ARGUMENT", "The input token count (1250000) exceeds the maximum number of tokens allowed."),
    limit: dailyQuota,
    quota: dailyQuota,
  },

  encode({ id, model, text, call, stop = "STOP", usage }) {
    const said = text === undefined ? [] : [{ text }];
    const content = { role: "model", parts: call ? [{ functionCall: { name: call.name, args: call.input } }] : said };
    const ending = (last) => ({
      candidates: [{ content: last, finishReason: stop }],
      modelVersion: model,
      responseId: id,
      usageMetadata: {
        promptTokenCount: usage.input + usage.cached,
        cachedContentTokenCount: usage.cached,
        candidatesTokenCount: usage.output,
        totalTokenCount: usage.input + usage.cached + usage.output,
      },
    });
    const pieces = call || !text ? [content] : halves(text).map((half) => ({ role: "model", parts: [{ text: half }] }));
    const events = [
      ...pieces.map((piece) => ({ candidates: [{ content: piece }] })),
      ending({ role: "model", parts: [{ text: "" }] }),
    ];
    return { whole: ending(content), events };
  },
};
