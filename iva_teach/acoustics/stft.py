"""The short-time Fourier transform, all frames in one FFT call. Lesson 02."""

from functools import cached_property
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from .framing import frames_of


def even_length(seconds: float, fs: float) -> int:
    """An even number of samples, `seconds` long or a little more, that the FFT takes quickly."""
    return 2 * fft.next_fast_len(max(2, round(seconds * fs / 2)), real=True)


class STFT:
    """The short-time Fourier transform. The default is that of Tang et al.

    It equals `scipy.signal.ShortTimeFFT` with `phase_shift=None`, but has no loop over frames.

    Parameters
    ----------
    frame : int, default 4096
        The samples in a frame. There are F = frame // 2 + 1 bins.
    hop : int, optional
        The samples from one frame to the next. By default, half a frame.
    sine : bool, default False
        Take the square root of the Hann window. At half overlap, the inverse is then also the adjoint.

    Examples
    --------
    >>> import iva_teach as iva
    >>> import numpy as np
    >>> stft, speech = iva.STFT(1024), iva.voice("john", 1)
    >>> np.allclose(stft.inverse(stft.forward(speech), len(speech)), speech)
    True
    """

    def __init__(self, frame: int = 4096, hop: int | None = None, sine: bool = False) -> None:
        if not isinstance(frame, int | np.integer) or not isinstance(hop, int | np.integer | None):
            raise ValueError(f"frame and hop must be whole numbers of samples, not {frame!r} and {hop!r}.")
        self.frame = frame
        self.hop = frame // 2 if hop is None else hop
        if not 0 < self.hop < frame:
            raise ValueError(f"hop must lie between 0 and the frame length {frame}, not {self.hop}.")
        sine_window = np.sin(np.pi * np.arange(frame) / frame)
        self.window = sine_window if sine else sine_window**2
        #: Samples by which the first frame starts before the signal. Frames are centred on multiples of hop.
        self.lead = frame // 2 + (frame - frame // 2 - 1) // self.hop * self.hop

    @cached_property
    def dual(self) -> NDArray:
        """The synthesis window that inverts the transform."""
        phase = np.arange(self.frame) % self.hop
        return self.window / np.bincount(phase, self.window**2)[phase]

    def n_frames(self, n_samples: int) -> int:
        """How many frames `forward` gives.

        Parameters
        ----------
        n_samples : int
            The length of the audio.

        Returns
        -------
        int
            T, which counts every frame that overlaps the audio.

        Examples
        --------
        >>> import iva_teach as iva
        >>> iva.STFT(1024).n_frames(16000)
        33
        """
        return (self.lead + n_samples - 2) // self.hop + 1

    def frequencies(self, fs: float) -> NDArray:
        """Each bin's frequency.

        Parameters
        ----------
        fs : float
            The sample rate, in hertz.

        Returns
        -------
        ndarray, (F,)
            In hertz.

        Examples
        --------
        >>> import iva_teach as iva
        >>> iva.STFT(8).frequencies(16000)
        array([   0., 2000., 4000., 6000., 8000.])
        """
        return fft.rfftfreq(self.frame, 1 / fs)

    def times(self, n_samples: int, fs: float) -> NDArray:
        """Each frame's centre.

        Parameters
        ----------
        n_samples : int
            The length of the audio.
        fs : float
            The sample rate, in hertz.

        Returns
        -------
        ndarray, (T,)
            In seconds from the first sample.

        Examples
        --------
        >>> import iva_teach as iva
        >>> iva.STFT(8000).times(16000, 16000)
        array([0.  , 0.25, 0.5 , 0.75, 1.  ])
        """
        return (np.arange(self.n_frames(n_samples)) * self.hop - self.lead + self.frame // 2) / fs

    def forward(self, audio: NDArray) -> NDArray:
        """Transform audio to a spectrogram.

        Parameters
        ----------
        audio : ndarray, (…, sample)
            Real samples. Single precision stays single.

        Returns
        -------
        ndarray of complex, (…, F, T)
            The spectrogram.

        Examples
        --------
        >>> import iva_teach as iva
        >>> iva.STFT(1024).forward(iva.demo_scene(seconds=2).mixture).shape
        (2, 513, 64)
        """
        n, dtype = audio.shape[-1], np.result_type(audio, np.float32)
        padded = np.zeros((*audio.shape[:-1], self.n_frames(n) * self.hop + self.frame), dtype)
        padded[..., self.lead : self.lead + n] = audio
        frames = frames_of(padded[..., :-1], self.frame, self.hop)
        return fft.rfft(frames * self.window.astype(dtype)).mT

    def inverse(self, X: NDArray, n_samples: int) -> NDArray:
        """Transform a spectrogram to audio, by overlap and add.

        Parameters
        ----------
        X : ndarray of complex, (…, F, T)
            A spectrogram in the frames of this transform.
        n_samples : int
            The length of the audio.

        Returns
        -------
        ndarray, (…, n_samples)
            The audio.

        Examples
        --------
        >>> import iva_teach as iva
        >>> stft = iva.STFT(1024)
        >>> X = stft.forward(iva.voice("john", 1))
        >>> X[stft.frequencies(16000) > 1000] = 0  # a low-pass filter
        >>> stft.inverse(X, 16000).shape
        (16000,)
        """
        frames = fft.irfft(X.mT, self.frame)
        frames *= self.dual.astype(frames.dtype)
        T, overlap = X.shape[-1], ceil(self.frame / self.hop)
        audio = np.zeros((*X.shape[:-2], T + overlap, self.hop), frames.dtype)
        for j in range(overlap):
            piece = frames[..., j * self.hop : (j + 1) * self.hop]
            audio[..., j : j + T, : piece.shape[-1]] += piece
        return audio.reshape(*X.shape[:-2], -1)[..., self.lead : self.lead + n_samples]
