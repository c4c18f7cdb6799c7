export const checklist = (...titles) => titles.map((title, index) => `- [ ] [T${index + 1}] ${title}\n`).join("");

/** `phases(2, 1)` has the tasks P1-T1, P1-T2 and P2-T1. */
export const phases = (...sizes) =>
  `# Plan: Demo\n\n**Status**: PENDING\n${sizes
    .map((size, p) => {
      const tasks = Array.from(
        { length: size },
        (_, t) => `- [ ] [P${p + 1}-T${t + 1}] Write part ${p + 1}.${t + 1}\n`,
      );
      return `\n## Phase ${p + 1}: Part ${p + 1} [PENDING]\n\n${tasks.join("")}`;
    })
    .join("")}`;
