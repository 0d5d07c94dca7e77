# Fails a pull request that adds a fault to the documents in docs/. Copy it to .github/workflows/, and set the
# repository variable TIDEGATE_REPOSITORY to the owner/name of your copy of Tidegate.
name: Documents

on:
  pull_request:
    paths: [docs/**, tidegate.yaml]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - name: Fetch the pull request, merged into its base
        uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false

      - name: Fetch Tidegate
        uses: actions/checkout@v5
        with:
          repository: ${{ vars.TIDEGATE_REPOSITORY }}
          path: .tidegate-source
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version-file: .tidegate-source/go.mod
          cache-dependency-path: .tidegate-source/go.sum

      - name: Build Tidegate
        run: go -C .tidegate-source install ./cmd/tidegate

      - name: Record the faults that the base already has
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^
          cd "$RUNNER_TEMP/base"
          if [ -d docs ]; then
            # Status 1 only says that there are faults.
            tidegate check --format json docs > "$RUNNER_TEMP/baseline.json" || [ $? -eq 1 ]
          else
            echo '{"version": 1, "documents": []}' > "$RUNNER_TEMP/baseline.json"
          fi

      - name: Check the documents
        run: tidegate check --baseline "$RUNNER_TEMP/baseline.json" --format github docs
