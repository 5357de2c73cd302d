"""One module a command. Each imports its heavy dependencies when it runs, so that `--help` is instant."""
