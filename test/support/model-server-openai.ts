const problem = (type, code, message, more) => ({ error: { message, type, param: null, code, ...more } });

/** OpenAI Responses: Codex. */
export const openai = {
  route: /\/responses$/,
  messages: (body) => body.input.filter((item) => !item.tools),
  toolResult: '_call_output"',
  errors: {
    401: () => [401, problem("invalid_request_error", "invalid_api_key", "Incorrect API key provided.")],
    429: () => [429, problem("tokens", "rate_limit_exceeded", "Rate limit reached."), { "retry-after": "1" }],
    500: () => [500, problem("server_error", null, "The server had an error while processing your request.")],
    529: () => [503, problem("server_error", "server_is_overloaded", "The server is overloaded.")],
    quota: () => [429, problem("insufficient_quota", "insufficient_quota", "You exceeded your current quota.")],
    toolong: () => [
      400,
      problem("invalid_request_error", "context_length_exceeded", "Your input exceeds the context window."),
    ],
    limit: () => [
      429,
      problem("usage_limit_reached", null, "The usage limit has been reached", {
        plan_type: "plus",
        resets_at: Math.floor(Date.now() / 1000) + 3600,
      }),
    ],
  },

  encode({ id, model, text, call, usage }) {
    const said = text === undefined ? [] : [message(id, text)];
    const output = call ? [callItem(id, call)] : said;
    const counts = {
      input_tokens: usage.input + usage.cached,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: usage.input + usage.cached + usage.output,
    };
    const whole = { id: `resp_${id}`, object: "response", model, status: "completed", output, usage: counts };
    const events = [
      { type: "response.created", response: { ...whole, status: "in_progress", output: [], usage: null } },
      ...output.flatMap((item) => [
        { type: "response.output_item.added", output_index: 0, item },
        { type: "response.output_item.done", output_index: 0, item },
      ]),
      { type: "response.completed", response: whole },
    ];
    return { whole, events };
  },
};

const message = (id, text) => ({
  type: "message",
  id: `msg_${id}`,
  role: "assistant",
  content: [{ type: "output_text", text, annotations: [] }],
});

function callItem(id, { name, input }) {
  const call = { id: `item_${id}`, call_id: `call_${id}`, name, status: "completed" };
  return typeof input === "string"
    ? { type: "custom_tool_call", ...call, input }
    : { type: "function_call", ...call, arguments: JSON.stringify(input) };
}
