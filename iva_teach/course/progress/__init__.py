"""How far a student has got. Their copies are judged as `mark` judges them, but less of each is run.

`copies` finds what to mark a copy against, `quick_attempt` cuts it down, and `standing` reads its marks.
"""

from .standing import progress_in
from .table import progress_table

__all__ = ["progress_in", "progress_table"]
