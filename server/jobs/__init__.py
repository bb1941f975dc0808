"""What the character does between conversations. A job is one prompt in, and one JSON object out."""
