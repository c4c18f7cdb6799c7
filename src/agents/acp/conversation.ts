import {
  type ClientContext,
  client,
  methods,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionConfigOption,
  type Stream,
} from "@agentclientprotocol/sdk/unstable";
import type { AgentFailureKind } from "../../core/agent.ts";
import type { AgentEvent, Context } from "../adapter.ts";
import type { AgentRequest } from "../agent.ts";
import { classify } from "../classify.ts";
import { asPlainPrompt } from "../wording.ts";
import { readResponse } from "./updates.ts";

const AUTH_REQUIRED = -32000;
const READING = ["read", "search", "think"];

/** Takes one turn with the agent, and emits its outcome. If the agent dies first, its exit says why. */
export async function converse(
  stream: Stream,
  request: AgentRequest,
  turn: { prompted: boolean },
  emit: (event: AgentEvent) => void,
  context: () => Context,
): Promise<void> {
  /** What an error that does not explain itself means, at this step. */
  let otherwise: AgentFailureKind = "misconfigured";

  async function talk(agent: ClientContext): Promise<void> {
    const { agentCapabilities } = await agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION });
    if (request.resume) otherwise = "session-lost";
    const { sessionId, configOptions } = await open(agent, request, agentCapabilities?.loadSession);
    emit({ type: "session", id: sessionId });

    otherwise = "misconfigured";
    if (request.model) await chooseModel(agent, sessionId, configOptions, request.model);

    const current = configOptions?.find(({ category }) => category === "model")?.currentValue;
    if (!request.model && typeof current === "string") emit({ type: "model", name: current });

    otherwise = "crash";
    turn.prompted = true;
    emit({ type: "asking" });
    const prompt = [{ type: "text" as const, text: asPlainPrompt(request.prompt) }];
    for (const event of readResponse(await agent.request(methods.agent.session.prompt, { sessionId, prompt })))
      emit(event);
  }

  try {
    await client({ name: "pawl" })
      .onRequest(methods.client.session.requestPermission, ({ params }) => permit(params, request, emit))
      .connectWith(stream, talk);
  } catch (error) {
    const { code, data } = error instanceof RequestError ? error : { code: 0, data: undefined };
    const text = [error instanceof Error ? error.message : error, JSON.stringify(data)].join(" ");
    // Some agents put the provider's HTTP status in the code.
    const known = { otherwise, status: code >= 400 && code < 600 ? code : undefined };
    emit({ type: "failed", failure: classify(text, context(), code === AUTH_REQUIRED ? { kind: "login" } : known) });
  }
}

async function open(agent: ClientContext, { cwd, resume }: AgentRequest, canLoad?: boolean) {
  if (!resume) return agent.request(methods.agent.session.new, { cwd, mcpServers: [] });
  if (!canLoad) throw new Error("This agent cannot load a session.");
  const sessionId = resume.session;
  return { ...(await agent.request(methods.agent.session.load, { sessionId, cwd, mcpServers: [] })), sessionId };
}

function chooseModel(
  agent: ClientContext,
  sessionId: string,
  options: SessionConfigOption[] | null | undefined,
  model: string,
) {
  const configId = options?.find(({ category }) => category === "model")?.id;
  return configId
    ? agent.request(methods.agent.session.setConfigOption, { sessionId, configId, value: model })
    : agent.request("session/set_model", { sessionId, modelId: model });
}

/** Never an "always": the agent would save that in the user's settings. */
function permit(
  { toolCall, options }: RequestPermissionRequest,
  { role }: AgentRequest,
  emit: (event: AgentEvent) => void,
): RequestPermissionResponse {
  const allowed = role === "work" || READING.includes(toolCall.kind ?? "");
  const choice = options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"));
  if (allowed && !choice) {
    const tool = toolCall.title ?? toolCall.kind ?? "a tool";
    emit({
      type: "denied",
      denial: { tool, fix: "Allow it in the agent's own settings, or by a flag under `agent:` in pawl.yaml." },
    });
  }
  return { outcome: choice ? { outcome: "selected", optionId: choice.optionId } : { outcome: "cancelled" } };
}
