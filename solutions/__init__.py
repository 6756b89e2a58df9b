"""The model answers. Students never get this folder."""
