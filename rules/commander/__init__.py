"""Computer players, and the loop in which they fight a battle."""
