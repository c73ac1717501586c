"""The computer as a faction of a map war. What it decides is in `rules.campaign.strategy`."""
