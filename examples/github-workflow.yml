# Copy this to .github/workflows/pawl.yml. docs/actions.md says how to set up the App, the variables and the secrets.
name: pawl

on:
  issues: { types: [labeled] }
  issue_comment: { types: [created] }
  pull_request_review: { types: [submitted] }

# The workflow's own token is not used. What is pushed with it would start no CI.
permissions: {}

jobs:
  # Finds the issue, if this event is a maintainer's word to pawl. PAWL_ACCOUNT keeps pawl from answering itself.
  find:
    if: >-
      github.actor != vars.PAWL_ACCOUNT && (
        github.event.label.name == 'pawl' || (
          contains(github.event.issue.labels.*.name, 'pawl') && !github.event.issue.pull_request &&
          contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'), github.event.comment.author_association)
        ) || (
          github.event.pull_request.user.login == vars.PAWL_ACCOUNT &&
          contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'), github.event.review.author_association)
        )
      )
    runs-on: ubuntu-latest
    outputs:
      issue: ${{ steps.find.outputs.issue }}
    steps:
      - id: find
        # A review names no issue, but pawl's branch does: feat/42-add-export.
        run: |
          if [[ $BRANCH =~ ^[a-z]+/([0-9]+)- ]]; then ISSUE=${BASH_REMATCH[1]}; fi
          echo "issue=$ISSUE" >> "$GITHUB_OUTPUT"
        env:
          ISSUE: ${{ github.event.issue.number }}
          BRANCH: ${{ github.event.pull_request.head.ref }}

  work:
    needs: find
    if: needs.find.outputs.issue != ''
    # GitHub keeps one pending run in a group, and a newer one replaces it. The group is on this job and not on the
    # workflow, so that a comment which `find` turns away never replaces a maintainer's.
    concurrency: pawl-${{ needs.find.outputs.issue }}
    runs-on: ubuntu-latest
    # An App's token lasts for an hour.
    timeout-minutes: 60
    steps:
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      # Install what your own checks need here too.
      - run: npm install -g --install-links "git+$PAWL_URL" @anthropic-ai/claude-code
        env:
          PAWL_URL: ${{ vars.PAWL_URL }}

      - id: app
        uses: actions/create-github-app-token@v2
        with:
          app-id: ${{ vars.PAWL_APP_ID }}
          private-key: ${{ secrets.PAWL_APP_KEY }}
          permission-contents: write # push the branch, and refs/pawl/*
          permission-issues: write # post the design, the plan and questions, and set labels
          permission-pull-requests: write # open the pull request, and read its reviews
          permission-actions: read # see which workflows are still running, and read a failed job's log
          permission-checks: read # see the result of each job, and of other apps' checks
          permission-statuses: read # see the results of CI that is outside GitHub

      - uses: actions/checkout@v4
        with:
          token: ${{ steps.app.outputs.token }}
          # For a review, the default would be the pull request's own code.
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
          persist-credentials: false

      - run: |
          git config --global user.name "$PAWL_ACCOUNT"
          git config --global user.email "$PAWL_ACCOUNT@users.noreply.github.com"
          pawl issue "$ISSUE" --yes --max-cost 10 --until 40m
        env:
          ISSUE: ${{ needs.find.outputs.issue }}
          PAWL_ACCOUNT: ${{ vars.PAWL_ACCOUNT }}
          PAWL_FORGE_TOKEN: ${{ steps.app.outputs.token }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
