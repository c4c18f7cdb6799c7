const problem = (type, message) => ({ type: "error", error: { type, message }, request_id: "req_scripted" });

/** Anthropic Messages: Claude Code, pi and opencode. */
export const anthropic = {
  route: /\/messages$/,
  messages: (body) => body.messages,
  toolResult: '"type":"tool_result"',
  errors: {
    401: () => [401, problem("authentication_error", "invalid x-api-key")],
    429: () => [429, problem("rate_limit_error", "This request would exceed your rate limit."), { "retry-after": "1" }],
    500: () => [500, problem("api_error", "Internal server error")],
    529: () => [529, problem("overloaded_error", "Overloaded")],
    quota: () => [400, problem("invalid_request_error", "Your credit balance is too low to access the Anthropic API.")],
    toolong: () => [400, problem("invalid_request_error", "prompt is too long: 1250000 tokens > 1000000 maximum")],
    limit: () => [
      429,
      problem("rate_limit_error", "This request would exceed your account's rate limit. Please try again later."),
      {
        "retry-after": "3600",
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": String(Math.floor(Date.now() / 1000) + 3600),
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
      },
    ],
  },

  encode({ id, model, text, call, stop, usage }) {
    const counts = {
      input_tokens: usage.input,
      output_tokens: usage.output,
      cache_read_input_tokens: usage.cached,
      cache_creation_input_tokens: 0,
    };
    const ending = { stop_reason: stop ?? (call ? "tool_use" : "end_turn"), stop_sequence: null };
    const said = text === undefined ? [] : [{ type: "text", text }];
    const content = call ? [{ type: "tool_use", id: `toolu_${id}`, ...call }] : said;
    const whole = { id: `msg_${id}`, type: "message", role: "assistant", model, content, ...ending, usage: counts };
    const opening = { ...whole, content: [], stop_reason: null, usage: { ...counts, output_tokens: 1 } };
    const events = [
      { type: "message_start", message: opening },
      ...content.flatMap(blockEvents),
      { type: "message_delta", delta: ending, usage: counts },
      { type: "message_stop" },
    ];
    return { whole, events };
  },
};

function blockEvents(block, index) {
  const [blank, deltas] =
    block.type === "text"
      ? [{ text: "" }, halves(block.text).map((text) => ({ type: "text_delta", text }))]
      : [{ input: {} }, [{ type: "input_json_delta", partial_json: JSON.stringify(block.input) }]];
  return [
    { type: "content_block_start", index, content_block: { ...block, ...blank } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

export const halves = (text) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];
