"""The war between battles: designs, forces, logistics and history."""
