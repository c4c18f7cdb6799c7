import { elixir } from "./elixir.ts";
import { go } from "./go.ts";
import { node } from "./node.ts";
import type { Profile } from "./profile.ts";
import { python } from "./python.ts";
import { rust } from "./rust.ts";

export const PROFILES: readonly Profile[] = [elixir, node, python, rust, go];
