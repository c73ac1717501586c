"""What happens between the battles of a map war (CA-11 to CA-15)."""
