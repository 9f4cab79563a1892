"""Valid Ruby that the grammar rejects."""

REPAIRS = ()
