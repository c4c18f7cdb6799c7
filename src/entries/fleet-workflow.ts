export { pawlEpic } from "../fleet/workflow/epic.ts";
export { pawlStory } from "../fleet/workflow/story.ts";
