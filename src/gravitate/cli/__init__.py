"""The gravitate command, one file a subcommand."""
