"""What has happened to each unit."""
