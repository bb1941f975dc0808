"""What the jobs make of the conversations: the relationship as it stands, and the gist of each talk."""
