"""The `sdfkit` command."""
