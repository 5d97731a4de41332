name: atlas

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: atlas

jobs:
  # This job runs a build and reads downloads, so it gets no token that can write.
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
      pull-requests: read
    outputs:
      newest: ${{ steps.new.outputs.newest }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build azx
        run: cargo build --locked --profile quick
      - name: Find the stable releases that are newer than the atlas
        id: new
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          held=$(target/quick/azx list --json | jq --raw-output last.release)
          releases=$(gh release list --repo pulumi/pulumi-azure-native --exclude-drafts --limit 100 --json tagName |
            jq --raw-output --arg held "$held" '
              def numbers: split(".") | map(tonumber);
              map(.tagName | capture("^v(?<release>[0-9]+\\.[0-9]+\\.[0-9]+)$").release)
              | map(select(numbers > ($held | numbers))) | sort_by(numbers) | join(" ")')
          newest=${releases##* }
          [ -n "$newest" ] || exit 0
          # A pull request for it may be open, or may have been turned down.
          proposed=$(gh pr list --state all --head "atlas/$newest" --json isCrossRepository |
            jq 'any(.isCrossRepository | not)')
          [ "$proposed" = true ] || printf 'releases=%s\nnewest=%s\n' "$releases" "$newest" >>"$GITHUB_OUTPUT"
      - name: Add them
        if: steps.new.outputs.newest
        env:
          RELEASES: ${{ steps.new.outputs.releases }}
        run: xargs assets/build-atlas.sh <<<"$RELEASES"
      - if: steps.new.outputs.newest
        uses: actions/upload-artifact@v7
        with:
          name: atlas
          path: assets/atlas.azx

  propose:
    needs: build
    if: needs.build.outputs.newest
    runs-on: ubuntu-24.04
    permissions:
      actions: write
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: atlas
          path: assets
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
          NEWEST: ${{ needs.build.outputs.newest }}
        run: |
          git switch --create "atlas/$NEWEST"
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit assets/atlas.azx --message "Add $NEWEST to the atlas" \
            --message "The provider has a new release. Tests and pages that name the newest release, or count the releases, need updating."
          git push --force origin "atlas/$NEWEST"
          gh pr create --fill --head "atlas/$NEWEST"
          # What a workflow pushes starts no other workflow by itself.
          gh workflow run test.yml --ref "atlas/$NEWEST"
