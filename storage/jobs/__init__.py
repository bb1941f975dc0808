"""What the jobs have done, kept in the character's own files so that a restored backup repeats none of it."""
