name: Test, build and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
      - name: Give the runner's Chrome the name that the tests look for
        run: command -v chromium || sudo ln -s "$(command -v google-chrome)" /usr/local/bin/chromium
      - name: Make room, since a runner promises only 14 GB
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet && df -h .
      - name: Restore the sources and the pretrained models
        id: downloads
        uses: actions/cache/restore@v5
        with:
          path: |
            ~/.cache/rolebook/sources
            ~/.cache/huggingface/hub
          key: downloads-${{ hashFiles('data/sources.toml', 'data/pretrained.toml') }}-success
          restore-keys: downloads-
      # The build takes the repository's address from GITHUB_SERVER_URL and GITHUB_REPOSITORY.
      - name: Test and build
        run: KEPT_SOURCES=~/.cache/rolebook/sources .ci/run
      # Even after a failure, so that the next try need not download again.
      - name: Keep the sources and the pretrained models
        if: ${{ !cancelled() && steps.downloads.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v5
        with:
          path: |
            ~/.cache/rolebook/sources
            ~/.cache/huggingface/hub
          key: downloads-${{ hashFiles('data/sources.toml', 'data/pretrained.toml') }}-${{ job.status }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
