from types import SimpleNamespace

from .special import stdtrit

t = SimpleNamespace(ppf=lambda q, df: stdtrit(df, q))
