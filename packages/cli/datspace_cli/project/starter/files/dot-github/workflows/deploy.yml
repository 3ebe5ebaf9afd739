name: Deploy

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: deploy
  cancel-in-progress: false

jobs:
  deploy:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      DATSPACE_TRUST_DIR: ${{ github.workspace }}/.datspace/checkpoints
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: pip install "${DATSPACE_PACKAGE:?Set this repository variable; see README.md}"
        env:
          DATSPACE_PACKAGE: ${{ vars.DATSPACE_PACKAGE }}
      # Installs the tools and checks the build while no secret is in reach.
      - run: datspace deploy --dry-run
      - uses: actions/cache/restore@v4
        with:
          path: .datspace/checkpoints
          key: checkpoint-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: checkpoint-
      - run: datspace deploy
        env:
          CLOUDFLARE_API_TOKEN: ${{ secrets.CLOUDFLARE_API_TOKEN }}
          CLOUDFLARE_ACCOUNT_ID: ${{ secrets.CLOUDFLARE_ACCOUNT_ID }}
          DEPLOY_TOKEN: ${{ secrets.DEPLOY_TOKEN }}
      - if: always() && hashFiles('.datspace/checkpoints/*') != ''
        uses: actions/cache/save@v4
        with:
          path: .datspace/checkpoints
          key: checkpoint-${{ github.run_id }}-${{ github.run_attempt }}
