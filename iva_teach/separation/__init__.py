"""From a recording to its talkers. Read `pipeline` first: each other module is one of its stages."""
