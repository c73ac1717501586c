"""People, what they may see, their invitations and their API tokens."""
