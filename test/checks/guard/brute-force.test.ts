import { expect, test } from "vitest";
import { bruteForce } from "../../../src/checks/guard/brute-force.ts";
import { shellCommands } from "../../../src/checks/guard/shell-commands.ts";

const CHECKS = ["./verify.sh {files}", "node --check {files}", "! gofmt -d {files} | grep ."];
const reason = (line) => bruteForce(shellCommands(line, "/repo"), CHECKS);

test.each([
  "git commit --no-verify -m x",
  "git commit -anm x",
  "git commit -m x -n",
  "git commit --no-veri",
  'git commit "--no-"verify',
  "git -C sub -c user.name=a push --no-verify",
  "git -c core.hooksPath=/dev/null commit",
  "HUSKY=0 git commit -m x",
  "git add . && /usr/bin/git commit \\\n  --no-verify",
  "sudo -u me env A=1 timeout 5 git merge --no-verify main",
  "bash -lc 'git commit --no-verify'",
  "sh <<EOF\ngit commit -n\nEOF",
  'eval "git commit -n"',
  'echo "$(git commit --no-verify)"',
  "if true; then (git commit -n); fi",
])("no brute force: skipping git's hooks is refused: %s", (line) => {
  expect(reason(line)).toContain("--no-verify");
});

test.each([
  "git push --force",
  "git push -uf origin main",
  "git push --force-with-lease=main:abc",
  "git push origin +main",
  "for r in a b; do git push $r -f; done",
])("no brute force: a forced push is refused: %s", (line) => {
  expect(reason(line)).toContain("forced push");
});

test.each([
  "npm test || true",
  "npm run lint||:",
  "cd app && mix test && echo ok || true",
  "(cargo test; ls) || exit 0",
  "CI=1 npx vitest run 2>&1 | tail -5 || true",
  "python3 -m pytest -q || /bin/true",
  "uv run pytest || true",
  "node --test || true",
  "sh -c 'go test ./...' || true",
  "./verify.sh a.txt || true",
  "node --check a.js || true",
])("no brute force: a silenced check is refused: %s", (line) => {
  expect(reason(line)).toContain("|| true");
});

test.each([
  'git commit -m "never use --no-verify or git push --force"',
  "git commit -m --no-verify",
  "git commit -am -n",
  "git commit --message -n",
  "git commit -mnew -uno",
  "git commit -- -n",
  "git commit -m \"$(cat <<'EOF'\nDon't git push -f\n\nnpm test || true\nEOF\n)\"",
  "cat > notes.md <<EOF\ngit commit --no-verify\nEOF",
  "echo 'npm test || true' # git push -f",
  "grep -rn -e --no-verify .",
  "git log -n 3 && git push -n",
  "git push -u origin fix-f --follow-tags",
  "git push && rm -f a",
  "git add --force a",
  "git merge --no-verify-signatures main",
  "rm a || true; npm test",
  "mkdir a || true && npm test",
  "npm test || echo failed",
  "npm test | grep FAIL || true",
  "npm install || true",
  "pytest --version || true",
  "command -v pytest || true",
  "grep a b || true",
  "node server.js || true",
  'echo "unclosed',
  "",
])("the same words elsewhere are fine: %s", (line) => {
  expect(reason(line)).toBeUndefined();
});
