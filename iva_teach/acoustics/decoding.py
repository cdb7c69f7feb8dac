"""Decoding one local file through PyAV: to its end, or not at all."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from . import containers
from .containers import HEADER_SLACK

#: Seconds by which a frame may start late before sound counts as lost. Lossy codecs keep rough time.
LOSSLESS_GAP, LOSSY_GAP = 0.02, 0.1
#: The order in which Vorbis and Opus store surround channels.
VORBIS_ORDER = ("FL", "FC", "FR", "SL", "SR", "BL", "BC", "BR", "LFE")
#: For each number of channels, where FFmpeg puts each one that ALAC stores.
ALAC_ORDERS = {
    3: [2, 0, 1],
    4: [2, 0, 1, 3],
    5: [2, 0, 1, 3, 4],
    6: [2, 0, 1, 4, 5, 3],
    7: [2, 0, 1, 4, 5, 6, 3],
    8: [2, 6, 7, 0, 1, 4, 5, 3],
}
#: FFmpeg takes a WAV with 24 bits in every 32 for floats, but `arecord -f S24_LE` writes integers so.
PADDED_24_BIT = "pcm_f24le"
#: Before version 19, PyAV fails on a tag that is not UTF-8 unless told this. From 19 it has no such option.
LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
)


@dataclass(frozen=True)
class Header:
    """What a file says of itself. `n_samples` may be a guess or a lie, and is 0 if it does not say."""

    path: Path
    fs: int
    n_channels: int
    n_samples: int


def _damaged(path: Path, fault: str) -> ValueError:
    return ValueError(f"{path} is damaged{fault}. Copy or export the recording again.")


def _are_microphones(tracks: list[av.AudioStream]) -> bool:
    """Whether these are the mono tracks of one recording, as a camera writes them, and not translations."""
    forms = {
        (track.codec_context.name, track.codec_context.rate, track.language, track.start_time)
        for track in tracks
    }
    return len(forms) == 1 and all(track.codec_context.channels == 1 for track in tracks)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[InputContainer, list[av.AudioStream]]]:
    """A file and the tracks to read. Any failure inside the block is put into words that name the file."""
    # FFmpeg gets an open file and no protocol, so neither a name nor a playlist can make it open another.
    local_only = {"protocol_whitelist": "none"}
    try:
        if not path.is_file():
            raise ValueError(f"There is no file {path}. Check its name and folder.")
        if not path.stat().st_size:
            raise ValueError(f"{path} is empty. Copy or export the recording again.")
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=local_only, **LENIENT_TAGS) as container,
        ):
            tracks = [track for track in container.streams.audio if track.codec_context]
            if not tracks:
                raise ValueError(f"{path} has no audio track that can be read. Name a recording with sound.")
            decoder = tracks[0].codec_context
            if not (decoder.rate and decoder.channels and decoder.format):
                raise _damaged(path, ", or is not audio")
            yield container, tracks if _are_microphones(tracks) else tracks[:1]
    except av.FFmpegError:
        raise _damaged(path, ", or is not one audio recording") from None
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}.") from None


def read_header(path: Path) -> Header:
    with _opened(path) as (container, tracks):
        if container.format.name == containers.MP4 and containers.is_several_mp4s(path):
            raise ValueError(
                f"{path} is several recordings joined end to end, and only the first can be read. "
                "Use one of the originals, or join them in an audio editor."
            )
        every_track = container.streams.audio
        if len(tracks) < len(every_track):
            numbers = ", ".join(str(every_track.index(track) + 1) for track in tracks)
            message = (
                f"{path} has {len(every_track)} audio tracks. Only track {numbers} is read: tracks count as "
                "microphones only if all are mono, and have the same format, start and language."
            )
            warnings.warn(message, stacklevel=2)
        fs = tracks[0].codec_context.rate
        n_channels = sum(track.codec_context.channels for track in tracks)
        return Header(path, fs, n_channels, round(_stated_seconds(container, tracks[0]) * fs))


def _stated_seconds(container: InputContainer, track: av.AudioStream) -> float:
    if track.duration and track.time_base:
        return float(track.duration * track.time_base)
    return (container.duration or 0) / av.time_base


def surely_longer(header: Header, n_samples: int) -> bool:
    """Whether the header claims more than `n_samples`, and sound is indeed found past that point."""
    if header.n_samples <= n_samples:
        return False
    with _opened(header.path) as (container, tracks):
        track = tracks[0]
        point = (track.start_time or 0) + n_samples // (header.fs * (track.time_base or 1))
        try:
            container.seek(point, stream=track)
            ends = ((packet.pts or 0) + (packet.duration or 0) for packet in container.demux(track))
            return any(end > point for end in ends)
        except av.FFmpegError:  # there is no such point
            return False


def _check_stated_size(path: Path, track: av.AudioStream, bytes_read: int) -> None:
    """Refuse a file that is larger than its header says, and warn of one that is smaller."""
    size, stated_size = path.stat().st_size, containers.stated_size(path)
    slack = HEADER_SLACK * (track.codec_context.bit_rate or 0) / 8
    if size > max(stated_size, bytes_read) + slack:
        raise _damaged(path, ": it goes on past the end that its header gives")
    if size + slack < stated_size and not containers.is_placeholder(stated_size):
        warnings.warn(f"{path} may be cut short: it is smaller than its header says.", stacklevel=2)


def _states_its_length(header: Header, track: av.AudioStream) -> bool:
    """Whether `header.n_samples` is the file's own word on this track."""
    # With no length in the file, FFmpeg guesses one that fills it at the first frames' bit rate.
    bit_rate = track.codec_context.bit_rate
    guessed = bit_rate and header.n_samples / header.fs * bit_rate / 8 <= 1.01 * header.path.stat().st_size
    of_the_video = not track.duration and len(track.container.streams) > 1
    return not guessed and not of_the_video


def _check_length(header: Header, track: av.AudioStream, n_samples: int, bytes_read: int) -> None:
    """Less sound than the file promises is damage if reading stopped early, and a doubt if the file did."""
    path = header.path
    stated, found = header.n_samples / header.fs, n_samples / header.fs
    falls_short = found <= stated - HEADER_SLACK
    if falls_short and bytes_read < 0.9 * path.stat().st_size:
        raise _damaged(path, f": it cannot be read past {found:.1f} s")
    if falls_short and _states_its_length(header, track):
        message = f"{path} may be cut short: it holds {found:.1f} s, and its header says {stated:.1f}."
        warnings.warn(message, stacklevel=2)
    elif containers.ends_mid_part(path, track.container.format.name):
        message = f"{path} may be cut short: it breaks off after {found:.1f} s, in the middle of its data."
        warnings.warn(message, stacklevel=2)


def _stored_order(track: av.AudioStream) -> list[int] | slice:
    """Undoes FFmpeg's shuffle of an Ogg or CAF file's channels into the loudspeaker order of WAV."""
    decoder, format_name = track.codec_context, track.container.format.name
    names = [channel.name for channel in decoder.layout.channels]
    if len(names) <= 2:
        return slice(None)
    if format_name == "caf" and decoder.name == "alac":
        return ALAC_ORDERS[len(names)]
    if format_name == "ogg" and not decoder.codec.lossless and set(names) <= set(VORBIS_ORDER):
        return [names.index(name) for name in VORBIS_ORDER if name in names]
    return slice(None)


class _TrackReader:
    """Gathers the samples of one track from its packets."""

    def __init__(self, path: Path, track: av.AudioStream) -> None:
        self.path, self.track = path, track
        decoder = track.codec_context
        assert decoder.format  # `_opened` has refused a track with none
        self.fs, self.n_channels, self.order = decoder.rate, decoder.channels, _stored_order(track)
        self.longest_gap = LOSSLESS_GAP if decoder.codec.lossless else LOSSY_GAP
        # Older versions of PyAV crash on many channels that come in a plane each.
        self.packer = av.AudioResampler(format=decoder.format.packed)
        self.interleaved, self.n_samples = bytearray(), 0
        self.dtype: np.dtype | None = None
        self.sample_format: str | None = None
        self.next_frame_due = np.inf
        self.has_failed = False

    def add(self, packet: av.Packet) -> None:
        """Only the last packet may fail to decode: it is padding, a tag, or where a cut fell."""
        if self.track.codec_context.name == PADDED_24_BIT:
            self._keep(self._unpadded(bytes(packet)))
            return
        if self.has_failed and packet.size:
            raise _damaged(self.path, " part of the way through, or is several files joined")
        try:
            frames = self.track.decode(packet)
        except av.InvalidDataError:
            self.has_failed, frames = True, []
        for frame in frames:
            self._add_frame(frame)

    def _add_frame(self, frame: av.AudioFrame) -> None:
        """Refuse a frame that does not carry on from the one before."""
        self.sample_format = self.sample_format or frame.format.name
        form = (frame.rate, frame.layout.nb_channels, frame.format.name)
        if form != (self.fs, self.n_channels, self.sample_format):
            raise ValueError(
                f"{self.path} changes its sample rate, channels or format part of the way through. "
                "Export each part as a file of its own."
            )
        start = self.next_frame_due if frame.time is None else frame.time
        if start > self.next_frame_due + self.longest_gap:
            raise _damaged(self.path, f": sound is missing at {self.next_frame_due:.1f} s")
        self.next_frame_due = start + frame.samples / frame.rate
        for packed in self.packer.resample(frame):
            self._keep(packed.to_ndarray())

    def _unpadded(self, data: bytes) -> NDArray:
        """Words that have a sample in their lower three bytes, as 32-bit samples."""
        n_samples = len(data) // (4 * self.n_channels)
        words = np.frombuffer(data, "<i4", n_samples * self.n_channels)
        if not np.isin(words >> 24, (0, -1)).all():  # the padding is zeros, or repeats the sign
            raise ValueError(
                f"{self.path} says that its samples have 24 bits, but they fill 32, so their format is "
                "unknown. Export it as 32-bit WAV. With arecord, use the format S32_LE or S24_3LE."
            )
        return words << 8

    def _keep(self, block: NDArray) -> None:
        self.interleaved += block.data
        self.n_samples += block.size // self.n_channels
        self.dtype = block.dtype

    def samples(self) -> NDArray:
        """All so far, (channel, sample)."""
        if not self.n_samples:
            raise ValueError(f"{self.path} is empty: it has a header, but no samples.")
        return np.frombuffer(self.interleaved, self.dtype).reshape(-1, self.n_channels).T[self.order]


def _as_channels(header: Header, tracks: list[NDArray]) -> NDArray:
    """The tracks' samples in one array, cut to the shortest."""
    if len(tracks) == 1:
        return tracks[0]
    lengths = [track.shape[1] for track in tracks]
    if max(lengths) - min(lengths) > HEADER_SLACK * header.fs:
        seconds = min(lengths) / header.fs
        message = f"The tracks of {header.path} do not end together, and are cut to {seconds:.1f} s."
        warnings.warn(message, stacklevel=2)
    return np.vstack([track[:, : min(lengths)] for track in tracks])


def decode(header: Header, most: int) -> NDArray:
    """The samples (channel, sample) in the decoder's own number type: all of them, or the first `most`."""
    with _opened(header.path) as (container, tracks):
        readers = [_TrackReader(header.path, track) for track in tracks]
        unfinished: dict[Any, _TrackReader] = {reader.track: reader for reader in readers}
        bytes_read = 0
        for packet in container.demux():
            bytes_read = max(bytes_read, (packet.pos or 0) + packet.size)
            if reader := unfinished.get(packet.stream):
                reader.add(packet)
                if reader.n_samples >= most:
                    del unfinished[packet.stream]
            if not unfinished:
                break
        samples = _as_channels(header, [reader.samples()[:, :most] for reader in readers])
        if tracks[0] in unfinished:  # so the file has been read to its end
            if container.format.name in containers.SIZED_FORMATS:
                _check_stated_size(header.path, tracks[0], bytes_read)
            else:
                _check_length(header, tracks[0], readers[0].n_samples, bytes_read)
    return samples


def to_float(samples: NDArray, out: NDArray) -> None:
    """Write decoded `samples` to `out`, with an integer type's range scaled to [−1, 1)."""
    if samples.dtype.kind == "f":
        out[:] = samples
    else:
        np.multiply(samples, 2.0 ** (1 - 8 * samples.itemsize), out=out)
    if samples.dtype.kind == "u":
        out -= 1
