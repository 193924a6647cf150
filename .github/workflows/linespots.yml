name: linespots

on: pull_request

permissions: {}

concurrency:
  group: linespots-${{ github.event.number }}
  cancel-in-progress: true

jobs:
  review:
    name: Review with the pull request's own linespots
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write # to comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
