"""The table: whatever a rule needs to know about distance, sight and ground."""
