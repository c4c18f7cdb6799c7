# Three reviewers side by side, then a summary:  pawl team examples/review.yaml --jobs 3
name: Review the last commits
steps:
  correctness:
    prompt: >-
      Review the last five commits for faults in logic. For each finding give path:line,
      an input that shows it, and the smallest fix. If there are none, say what you looked at.
    produces: reviews/correctness.md
  security:
    prompt: >-
      Review the last five commits for security: untrusted input, authorization and secrets.
      For each finding give path:line, the harm, and the smallest fix. If there are none, say what you looked at.
    produces: reviews/security.md
  tests:
    prompt: >-
      Review the tests of the last five commits. Name each changed behaviour that no test covers,
      and each test that cannot fail. If there are none, say what you looked at.
    produces: reviews/tests.md
  summary:
    needs: [correctness, security, tests]
    prompt: >-
      Merge the reviews into one list, the gravest first, and drop what is doubled.
      Begin with the line "Verdict: PASS" or "Verdict: REQUIRES CHANGES".
    produces: reviews/summary.md
    check: "grep -q '^Verdict: ' reviews/summary.md"
