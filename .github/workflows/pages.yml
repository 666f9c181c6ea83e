# Builds the book on the open corpora and publishes it. Set Pages to "GitHub Actions" in the settings.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: true

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/cache@v5
        with:
          path: ~/.cache/discourse
          key: corpora-${{ hashFiles('discourse_core/corpora/registry/*') }}
      # With no corpora a build would use the sample, which must never replace the published book.
      - run: make .venv/.installed && .venv/bin/discourse download
        env:
          GITHUB_TOKEN: ${{ github.token }}  # GitHub throttles anonymous downloads
      - run: make book ARGS="--repository $GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
