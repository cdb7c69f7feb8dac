"""Problems of lesson 18: false nulls, and signal cancellation."""

import numpy as np
from numpy.random import Generator
from sympy import I, Matrix, Rational, exp, expand, eye, pi

from ...views.style import INK, Picture, canvas, picture
from .problem import Part, Problem, pick, tex


def _nulls(true_cosine: Rational, wavelengths: Rational) -> list[Rational]:
    """The cosines of all the nulls, for microphones that are so many wavelengths apart."""
    candidates = (true_cosine + n / wavelengths for n in range(-4, 5))
    return [cosine for cosine in candidates if abs(cosine) <= 1]


def _draw_pattern(true_cosine: Rational, wavelengths: Rational) -> Picture:
    figure, axes = canvas(height=2.5)
    cosine = np.linspace(-1, 1, 801)
    gain = 2 * np.abs(np.sin(np.pi * float(wavelengths) * (cosine - float(true_cosine))))
    axes.plot(cosine, gain, color=INK)
    axes.set(xlabel=r"$\cos\theta$", ylabel="gain", xticks=np.linspace(-1, 1, 9), yticks=[0, 1, 2])
    return picture(figure, "Equal arches of height 2, which meet in sharp, evenly spaced nulls.")


def which_null_is_the_talker(rng: Generator) -> Problem:
    centimetres = pick(rng, 10, 17, 20)
    cosine = pick(rng, 1, -1) * Rational(pick(rng, 1, 2, 3), 4)
    wavelengths, other_wavelengths = Rational(pick(rng, 1, 2)), Rational(3, 2)
    one_wavelength = 340 * 100 // centimetres  # the frequency at which the spacing is one wavelength
    phase, other_phase = 360 * wavelengths * cosine % 360, 360 * other_wavelengths * cosine % 360
    nulls, other_nulls = _nulls(cosine, wavelengths), _nulls(cosine, other_wavelengths)
    return Problem(
        "Which null is the talker?",
        "sketch",
        minutes=15,
        setting=r"Two microphones are $d = «centimetres»$ cm apart in the open air, and sound travels at 340 m/s. At $\nu$ hertz, a sound from the direction $\theta$ has the steering vector "
        r"$$\mathbf{a}(\theta) = (1, e^{j\alpha}), \qquad \alpha = 360^\circ \times \frac{\nu d \cos\theta}{340},$$ with $d$ in metres. "
        r"One output of a separator cancels the same talker in every bin. In the bin at $«hertz»$ Hz, its row of the demixing matrix is $\mathbf{w}^{\mathsf H} = «row»$.",
        parts=[
            Part(
                r"Find $\cos\theta$ for every null of this bin's beam pattern, $|\mathbf{w}^{\mathsf H}\mathbf{a}(\theta)|$.",
                r"Here $\nu d/340 = «wavelengths»$, so $\alpha = «turn»^\circ \times \cos\theta$. The gain is $|1 + «(z)» \cdot e^{j\alpha}|$, which is zero when $\alpha$ is $«phase»^\circ$ plus any whole number of turns. "
                r"So the nulls are evenly spaced in $\cos\theta$, with a step of $«step»$. Those from $-1$ to $1$ are at $\cos\theta = «listed»$.",
                {r"$\alpha$ in terms of $\cos\theta$": 1, "the phase of a null": 1, "all the nulls": 2},
            ),
            Part(
                r"Sketch the beam pattern against $\cos\theta$, from $-1$ to $1$. Mark its greatest value.",
                r"Let $\Delta$ be the amount by which $\alpha$ exceeds the phase of a null. The gain is $|1 - e^{j\Delta}| = 2\,|\sin(\Delta/2)|$. "
                r"So the pattern is a row of equal arches, which come down to a sharp point at each null. Halfway between two nulls, the two terms are in step and the gain is 2.",
                {"arches between the nulls": 1, "sharp nulls and round peaks": 1, "the greatest gain": 1},
                lambda: _draw_pattern(cosine, wavelengths),
            ),
            Part(
                r"In the bin at $«other_hertz»$ Hz, the same output has the row $(1, -e^{-j\beta})$, with $\beta = «other_phase»^\circ$. Find $\cos\theta$ for the talker who is cancelled.",
                r"Now $\alpha = 540^\circ \times \cos\theta$, and the gain is zero when this is $\beta$ plus a whole number of turns. These nulls are at $\cos\theta = «other_listed»$. "
                r"A false null moves with the frequency, and the true one does not. The only value in both lists is $\cos\theta = «cosine»$.",
                {"the nulls of this bin": 2, "the true null": 1},
            ),
            Part(
                r"Why could the same output's row at $«double»$ Hz not have told you which null in (a) is the talker?",
                r"At twice the frequency of the first bin, the step between the nulls is half as long, and the true null is in the same place. So every null of the first bin is a null of this one too, and none is ruled out.",
                {"half the step": 1, "seeing that no null is ruled out": 1},
            ),
        ],
        values={
            "centimetres": centimetres,
            "hertz": wavelengths * one_wavelength,
            "row": (1, -exp(-I * pi * phase / 180)),
            "z": -exp(-I * pi * phase / 180),
            "wavelengths": wavelengths,
            "turn": 360 * wavelengths,
            "phase": phase,
            "step": 1 / wavelengths,
            "nulls": nulls,
            "listed": r",\ ".join(map(tex, nulls)),
            "other_hertz": other_wavelengths * one_wavelength,
            "other_phase": other_phase,
            "other_nulls": other_nulls,
            "other_listed": r",\ ".join(map(tex, other_nulls)),
            "cosine": cosine,
            "double": 2 * wavelengths * one_wavelength,
        },
    )


def cancelling_the_wanted_talker(rng: Generator) -> Problem:
    p = pick(rng, 1, 2, 3, 4, 9)
    a, b = Matrix([1, pick(rng, I, -I)]), Matrix([1, pick(rng, 1, -1)])
    U = eye(2) + p * a * a.H
    numerator = expand(U.adjugate() * b)
    divisor = expand(b.H * numerator)[0]
    product = expand(numerator.H * a)[0]
    return Problem(
        "Cancelling the wanted talker",
        "calculation",
        minutes=15,
        setting=r"In one bin, a talker of power $p = «p»$ has the steering vector $\mathbf{a} = «a»$. Each of the two microphones adds an independent hiss of power 1, and there is no other sound. "
        r"We believe, wrongly, that the steering vector is $\mathbf{b} = «b»$. For a covariance $\mathbf{U}$, our MVDR beamformer is therefore "
        r"$$\mathbf{w} = \frac{\mathbf{U}^{-1}\mathbf{b}}{\mathbf{b}^{\mathsf H}\mathbf{U}^{-1}\mathbf{b}}, \qquad y = \mathbf{w}^{\mathsf H}\mathbf{x}.$$",
        parts=[
            Part(
                r"First let $\mathbf{U}$ be the noise covariance, that of the hiss alone. Find $\mathbf{w}$, and the factor $|\mathbf{w}^{\mathsf H}\mathbf{a}|^2$ by which it multiplies the talker's power.",
                r"The hiss has the covariance $\mathbf{I}$, so $\mathbf{w} = \mathbf{b}/2$. This is delay-and-sum, aimed in the wrong direction. It has $\mathbf{w}^{\mathsf H}\mathbf{a} = «(plain_product)»/2$, and so keeps $\frac12$ of the talker's power.",
                {r"$\mathbf{w}$": 1, "the factor": 1},
            ),
            Part(
                r"Now let $\mathbf{U}$ be the ordinary covariance of the microphone signals, with the talker in it. Find $\mathbf{U}$, $\mathbf{w}$ and the factor again.",
                r"The covariances of the talker and the hiss add: $$\mathbf{U} = p\,\mathbf{a}\mathbf{a}^{\mathsf H} + \mathbf{I} = «U».$$ "
                r"The determinant cancels in $\mathbf{w}$, so we can leave it out of the inverse. Then $\mathbf{U}^{-1}\mathbf{b}$ becomes $«numerator»$, and $\mathbf{b}^{\mathsf H}$ times this is $«divisor»$. So "
                r"$$\mathbf{w} = \frac{1}{«divisor»} «numerator», \qquad \mathbf{w}^{\mathsf H}\mathbf{a} = \frac{«product»}{«divisor»}.$$ The beamformer keeps only $«kept»$ of the talker's power.",
                {r"$\mathbf{U}$": 1, r"$\mathbf{U}^{-1}\mathbf{b}$": 2, r"$\mathbf{w}$": 1, "the factor": 1},
            ),
            Part(
                r"Show that with the right steering vector, $\mathbf{b} = \mathbf{a}$, the covariances of (a) and (b) would give the same $\mathbf{w}$.",
                r"Since $\mathbf{a}^{\mathsf H}\mathbf{a} = 2$, the ordinary covariance has $\mathbf{U}\mathbf{a} = (2p + 1)\,\mathbf{a}$. So $\mathbf{U}^{-1}\mathbf{a}$ is a multiple of $\mathbf{a}$, and $\mathbf{w} = \mathbf{a}/2$. That is also what $\mathbf{U} = \mathbf{I}$ gives.",
                {
                    r"showing that $\mathbf{U}^{-1}\mathbf{a}$ is a multiple of $\mathbf{a}$": 2,
                    r"$\mathbf{w}$": 1,
                },
            ),
            Part(
                r"Explain why (b) keeps less of the talker than (a). The row update (16) also starts from a wrong steering vector. How does it limit this loss?",
                r"The beamformer makes the output power as small as it can, and only the gain on $\mathbf{b}$ is protected. The talker does not arrive along $\mathbf{b}$, and so is cancelled like noise. This is signal cancellation. "
                r"The row update uses the weighted covariance, in which the wanted talker's pauses count most. That contains little of the talker, and so is nearer to the case in (a).",
                {"signal cancellation": 1, "the weights": 1},
            ),
        ],
        values={
            "p": p,
            "a": tuple(a),
            "b": tuple(b),
            "plain_product": (b.H * a)[0],
            "U": U,
            "numerator": tuple(numerator),
            "divisor": divisor,
            "product": product,
            "kept": abs(product) ** 2 / divisor**2,
        },
    )


PROBLEMS = [which_null_is_the_talker, cancelling_the_wanted_talker]
