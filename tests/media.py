"""Audio and video files for the tests, made with PyAV."""

from io import BytesIO

import av
import numpy as np
from scipy import ndimage, signal

BLOCK = 1024


class Pipe(BytesIO):
    """An output in which a muxer cannot go back to fill in the length."""

    def seekable(self):
        return False


def _write_track(container, track, audio, fs):
    for start in range(0, audio.shape[1], BLOCK):
        block = np.ascontiguousarray(audio[:, start : start + BLOCK].T, np.float32).reshape(1, -1)
        frame = av.AudioFrame.from_ndarray(block, format="flt", layout=track.codec_context.layout.name)
        frame.rate, frame.pts = fs, start
        container.mux(track.encode(frame))
    container.mux(track.encode())


def encoded(
    tracks,
    fs,
    kind,
    codec,
    *,
    layout=None,
    video_seconds=0,
    pipe=False,
    options=None,
    muxing=None,
    languages=(),
):
    """The bytes of a file that holds each array (channel, sample) in `tracks`, and perhaps black video."""
    file = Pipe() if pipe else BytesIO()
    with av.open(file, "w", format=kind, options=muxing) as container:
        if video_seconds:
            video = container.add_stream("libvpx-vp9" if kind == "webm" else "mpeg4", rate=1)
            video.width = video.height = 32
        streams = [
            container.add_stream(codec, fs, options, layout=layout or ("mono", "stereo")[len(audio) - 1])
            for audio in tracks
        ]
        for stream, language in zip(streams, languages):
            stream.metadata["language"] = language
        if video_seconds:
            for second in range(video_seconds):
                picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8), format="rgb24")
                picture.pts = second
                container.mux(video.encode(picture))
            container.mux(video.encode())
        for stream, audio in zip(streams, tracks):
            _write_track(container, stream, audio, fs)
    return file.getvalue()


def as_a_phone_records(sound, start, rate, drift=0.0, change=0.0, fs=16000):
    """`sound` from `start` seconds, on a clock that is fast by `drift` and gains `change` in ten minutes.

    This interpolates with SciPy's splines, and so shares no code with the correction.
    """
    own_seconds = np.arange(int((len(sound) / fs - start) * rate)) / rate
    true_seconds = start + own_seconds / (1 + drift + change * own_seconds / 1200)
    return ndimage.map_coordinates(signal.resample_poly(sound, 4, 1), [true_seconds * 4 * fs], np.float32)
