"""Who plays and how: changing hands, standing orders, undo and rulings."""
