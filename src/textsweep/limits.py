"""How large an input may be. docs/inputs.md states the same figures."""

TEXT_CHARS = 10_000_000
RECORD_CHARS = 6 * TEXT_CHARS + 10_000  # a line of a file: JSON may spend six characters on one
LABEL_CHARS = 1_000
CLASSES = 2_000
JSON_DEPTH = 100
UNPACKED_BYTES = 100 * 10**9
UNPACKED_RATIO = 200  # text packs about four to one
UNPACKED_GRACE_BYTES = 20 * 10**6  # below this size, any ratio passes
GRID_POINTS = 2_000
