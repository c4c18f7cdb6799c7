import type { TrackerSettings } from "../../settings/tracker.ts";
import { isMaintainer } from "../tracker-client.ts";

export const PERSON = "id email displayName isMe guest app";

export interface Person {
  id: string;
  email: string;
  displayName: string;
  isMe: boolean;
  guest: boolean;
  app: boolean;
}

/** The token's own account, and the workspace's members. */
export const isTrusted = (settings: TrackerSettings, person: Person | null): boolean =>
  person !== null &&
  (person.isMe || (isMaintainer(settings, person.id, person.email) ?? !(person.guest || person.app)));
