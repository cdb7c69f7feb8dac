"""The long questions. Each module defines one, as `QUESTION`."""
