"""What Metes keeps between calls: the disposable cache, and the versioned stores."""
