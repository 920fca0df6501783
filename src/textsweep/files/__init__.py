"""How results reach the disk: whole or not at all, as tables, and in logs."""
