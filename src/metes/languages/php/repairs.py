"""Valid PHP that the grammar rejects."""

REPAIRS = ()
