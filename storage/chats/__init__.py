"""What the user and the character have said: kept conversations, and chats imported from other apps."""
