"""What every ruleset shares: documents, dice, decisions, events and the battle that folds them."""
