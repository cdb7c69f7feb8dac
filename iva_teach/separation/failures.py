"""What is said when a separation has probably failed, in words that suit a terminal, a page or a notebook."""

NO_TALKER = (
    "The separation has probably failed: no output comes and goes as speech does. The recording may have "
    "only noise or steady sounds, or the talkers may be drowned by them. Record nearer to the talkers."
)
NOTHING_IN_COMMON = (
    "The separation has probably failed: the channels have almost no sound in common, so nothing could be "
    "cancelled. If they come from different recorders, give each recorder's own file, so that they are lined "
    "up. Otherwise put the microphones closer together, where each of them hears every talker."
)
_CAUSES = (
    "The likely causes are more talkers than microphones, or loud noise (add a microphone); recorders whose "
    "clocks drift (give each one's own file); a channel that the device has processed (use only the raw "
    "ones); a mono source, or heavy compression (record in true stereo, as WAV or at a high bit rate); and "
    "talkers who move, or a short or echoing recording (try 10 to 30 s in which all keep still)."
)
STILL_MIXED = f"The separation has probably failed: the outputs still share much of their sound. {_CAUSES}"
TOO_MANY_DIRECTIONS = (
    "The separation has probably failed: the sound comes from more directions than there are outputs, and "
    f"for part of the time one voice is in two of them. {_CAUSES}"
)


def too_few_voices(count: int) -> str:
    found = "Only one voice was" if count == 1 else f"Only {count} voices were"
    return (
        f"{found} found. If more people spoke, the separation has failed. The likely causes are talkers in "
        "one direction (seat them on different sides of the microphones); loud noise (add a microphone); and "
        "a mono source (record in true stereo)."
    )
