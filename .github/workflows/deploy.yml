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
  test:
    uses: ./.github/workflows/ci.yml

  deploy:
    needs: test
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: production
    env:
      DATSPACE_TRUST_DIR: ${{ github.workspace }}/.datspace/checkpoints
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      # Installs the tools while no secret is in reach.
      - run: datspace deploy --dry-run
      - uses: actions/cache/restore@v4
        with:
          path: .datspace/checkpoints
          key: checkpoint-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: checkpoint-
      - run: datspace deploy --pages --commit "$GITHUB_SHA" ${{ vars.WORKERS_DEV && '--workers-dev' || '' }}
        env:
          CLOUDFLARE_API_TOKEN: ${{ secrets.CLOUDFLARE_API_TOKEN }}
          CLOUDFLARE_ACCOUNT_ID: ${{ secrets.CLOUDFLARE_ACCOUNT_ID }}
          DEPLOY_TOKEN: ${{ secrets.DEPLOY_TOKEN }}
      - if: always() && hashFiles('.datspace/checkpoints/*') != ''
        uses: actions/cache/save@v4
        with:
          path: .datspace/checkpoints
          key: checkpoint-${{ github.run_id }}-${{ github.run_attempt }}
      # The cache drops what is unused for a week; this copy is for the owner.
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: checkpoint-${{ github.run_attempt }}
          path: .datspace/checkpoints
          include-hidden-files: true
          if-no-files-found: ignore
