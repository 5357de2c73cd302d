"""From closed hours to estimates: what each target is known by, the members that predict it, and its intervals."""
