"""Finding symbols across files, through an index that is checked before every use."""
