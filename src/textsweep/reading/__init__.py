"""From users' files to clean, labelled rows."""
