# Without `verbose`, pre-commit hides the findings of a hook that lets the push through.
- &hook
  id: linespots
  name: linespots
  description: Review the commits being pushed. Installs linespots as a wheel.
  language: python
  entry: linespots hook pre-push
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0

- <<: *hook
  id: linespots-src
  description: Review the commits being pushed. Builds linespots with cargo.
  language: rust

- <<: *hook
  id: linespots-system
  description: Review the commits being pushed, with the linespots on the PATH.
  language: system
