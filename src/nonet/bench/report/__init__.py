"""From results to rankings, tables and plots."""
