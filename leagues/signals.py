"""What the other league apps can listen for. Each is sent inside the transaction."""

from django.dispatch import Signal

# With `fixture`: its confirmed result was set, corrected or taken back, or it was called off.
result_changed = Signal()

# With `season`, as it begins to close and before its unplayed games are ended.
season_closing = Signal()
