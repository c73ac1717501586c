"""Random commanders fight random legal forces on random tables, with every step checked."""
