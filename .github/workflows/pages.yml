# Publishes each release under /vX.Y.Z/. The branch gh-pages keeps the earlier ones.
name: Pages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: write
  pages: write
  id-token: write

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - id: pages
        uses: actions/configure-pages@v5

      - name: Build for this release's address
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          release="v$(node --print 'require("./package.json").version')"
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "$release" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json is at $release."
            exit 1
          fi
          rustup update stable
          UNMIX_PUBLIC_URL="$BASE_URL/$release/" npm run build

      - name: Add it to the earlier releases
        run: scripts/archive.sh "$RUNNER_TEMP/pages"

      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/pages
      - id: deploy
        uses: actions/deploy-pages@v4
