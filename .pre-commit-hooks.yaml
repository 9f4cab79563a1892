- id: metes
  name: metes check
  description: Refuse a commit that changes code which another owner has claimed.
  entry: metes check --staged
  language: python
  pass_filenames: false
  # A commit that only deletes files has no file names to match.
  always_run: true
  # Warnings come with a pass, and would be hidden.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
