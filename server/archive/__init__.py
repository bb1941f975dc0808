"""Taking a character out of inner-life and back in: backups and exports."""
