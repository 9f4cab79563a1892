"""Many processes landing edits on a few hot files: by symbol claims, file claims and git."""
