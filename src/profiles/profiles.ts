import { cmake } from "./cmake.ts";
import { deno } from "./deno.ts";
import { dotnet } from "./dotnet.ts";
import { elixir } from "./elixir.ts";
import { go } from "./go.ts";
import { gradle, maven } from "./jvm.ts";
import { node } from "./node.ts";
import { php } from "./php.ts";
import type { Profile } from "./profile.ts";
import { python } from "./python.ts";
import { ruby } from "./ruby.ts";
import { rust } from "./rust.ts";
import { taskRunner } from "./task-runner.ts";

/** The fallbacks come last, because they look at what the others have found. */
export const PROFILES: readonly Profile[] = [
  elixir,
  node,
  python,
  rust,
  go,
  ruby,
  maven,
  gradle,
  dotnet,
  php,
  deno,
  cmake,
  taskRunner,
];
