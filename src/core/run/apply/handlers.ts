import type { Event, EventOf } from "../events.ts";
import type { State } from "../state.ts";

export type Handlers = { [Type in Event["type"]]?: (state: State, event: EventOf<Type>) => void };
