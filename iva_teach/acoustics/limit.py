"""The most audio that is read or separated."""

#: Samples over all channels: 72 minutes of 48 kHz stereo. They and their sources take 6.6 GB as floats.
MAX_SIZE = 415_000_000


def most_per_channel(n_channels: int) -> int:
    return MAX_SIZE // n_channels


def too_long(name: str, n_channels: int) -> ValueError:
    return ValueError(
        f"{name} is too long: with {n_channels} channels the limit is {most_per_channel(n_channels):,} "
        "samples. Cut it into parts, or lower its sample rate."
    )


def require_within_limit(name: str, n_channels: int, n_samples: int) -> None:
    """Refuse audio past `MAX_SIZE`."""
    if n_samples > most_per_channel(n_channels):
        raise too_long(name, n_channels)
