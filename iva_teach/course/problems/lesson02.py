"""Problems of lesson 02: echoes, the narrowband approximation, steering vectors and the rank-one error."""

import numpy as np
from numpy.random import Generator
from sympy import I, Integer, Matrix, Rational, conjugate, exp, expand, pi, sqrt

from ...views.style import GREY, Picture, canvas, picture
from .problem import Part, Problem, pick, tex

FS = 16000


def _draw_comb(echo: Rational, delay: int) -> Picture:
    figure, axes = canvas(height=2.4)
    hertz = np.linspace(0, 2000, 801)
    axes.plot(hertz, np.abs(1 + float(echo) * np.exp(-2j * np.pi * hertz * delay / FS)) ** 2)
    levels = [(1 - echo) ** 2, (1 + echo) ** 2]
    axes.hlines(np.array(levels, float), 0, 2000, color=GREY, linewidth=0.8, linestyle=":")
    axes.set_yticks(np.array(levels, float), list(map(str, levels)))
    axes.set(xticks=np.arange(0, 2001, FS / delay / 2), xlim=(0, 2000), ylim=(0, None))
    axes.set(xlabel="frequency (Hz)", ylabel=r"$|a(\omega)|^2$")
    return picture(
        figure, f"A cosine that starts at a peak and repeats every {FS // delay} Hz, and stays above zero."
    )


def the_comb_of_one_echo(rng: Generator) -> Problem:
    echo = pick(rng, *(Rational(*pair) for pair in [(1, 2), (1, 3), (2, 3), (1, 4), (3, 5)]))
    direct, delay, N = pick(rng, 30, 40, 50), pick(rng, 8, 16, 32), pick(rng, 256, 512, 1024)
    frames_late = pick(rng, 2, 4)
    return Problem(
        "What one echo does to each frequency",
        "sketch",
        minutes=11,
        setting=r"A microphone takes 16,000 samples a second. It records a source $s$ and one echo: "
        r"$$x[n] = s[n - «direct»] + «echo»\,s[n - «late»].$$ "
        r"The room multiplies the tone $s[n] = e^{j\omega n}$ by its frequency response $a(\omega)$. A tone of $\nu$ hertz has $\omega = 2\pi\nu / 16000$.",
        parts=[
            Part(
                r"Find $a(\omega)$, and write $|a(\omega)|^2$ as a constant plus a cosine.",
                r"A delay of $\tau$ samples multiplies the tone by $e^{-j\omega\tau}$. So "
                r"$$a(\omega) = e^{-«direct» j\omega} + «echo»\,e^{-«late» j\omega} = e^{-«direct» j\omega} \left(1 + «echo»\,e^{-«delay» j\omega}\right).$$ "
                r"The first factor has magnitude 1. Multiply the bracket by its conjugate, and use $e^{j\alpha} + e^{-j\alpha} = 2\cos\alpha$: "
                r"$$|a(\omega)|^2 = 1 + «echo_squared» + 2 \cdot «echo» \cos «delay»\omega = «mean» + «swing».$$",
                {r"$a(\omega)$": 1, "multiplying by the conjugate": 1, "the constant and the cosine": 1},
            ),
            Part(
                r"Sketch $|a(\omega)|^2$ from 0 to 2000 Hz. Mark the frequencies and the heights of its peaks and dips.",
                r"The cosine repeats when $«delay»\omega$ grows by $2\pi$, which is every $16000 / «delay» = «period»$ Hz. "
                r"The peaks are at 0 and the multiples of $«period»$ Hz, where the echo arrives in step with the direct sound. Their height is "
                r"$(1 + «echo»)^2 = «peak»$. The dips lie halfway between them, the first at $«first_dip»$ Hz, where the echo is half a turn late. "
                r"Their height is $(1 - «echo»)^2 = «dip»$.",
                {"a cosine that starts at a peak": 1, "the frequencies": 1, "the heights": 1},
                lambda: _draw_comb(echo, delay),
            ),
            Part(
                r"An STFT has frames of $N = «N»$ samples. How many bins is it from one peak to the next? In a much larger room, "
                r"the echo comes $«far»$ samples after the direct sound. How many bins is it there? Does the narrowband approximation (1) hold in that room, and why?",
                r"The bins are $16000/N$ Hz apart. For an echo $\tau$ samples after the direct sound, the peaks are $16000/\tau$ Hz apart, "
                r"which is $N/\tau$ bins. In the first room that is $«N» / «delay» = «bins»$ bins. In the larger room it is $«far_bins»$ of a bin, so one number "
                r"cannot describe the response across a bin. Seen in time, the echo is later than a frame is long, so it carries speech from earlier "
                r"frames. Equation (1) needs a frame much longer than the echo's delay, and it fails.",
                {"the first count": 1, "the second count": 1, "why (1) fails": 1},
            ),
        ],
        values={
            "echo": echo,
            "direct": direct,
            "late": direct + delay,
            "delay": delay,
            "echo_squared": echo**2,
            "mean": 1 + echo**2,
            "swing": rf"{tex(2 * echo) if 2 * echo != 1 else ''} \cos {delay}\omega",
            "period": FS // delay,
            "first_dip": FS // delay // 2,
            "peak": (1 + echo) ** 2,
            "dip": (1 - echo) ** 2,
            "N": N,
            "bins": N // delay,
            "far": frames_late * N,
            "far_bins": Rational(1, frames_late),
        },
    )


def what_a_frame_misses(rng: Generator) -> Problem:
    echo = Rational(1, pick(rng, 2, 3))
    s0, s1, s2, s3 = (int(sample) for sample in rng.permutation([1, 2, 3, 4]) * echo.q)
    before = s3 + echo.q * pick(rng, 1, 2, 3)
    s = (before, s0, s1, s2, s3)
    x = tuple(now + echo * last for last, now in zip(s, s[1:]))
    s_f, x_f = s0 - s2 + I * (s3 - s1), x[0] - x[2] + I * (x[3] - x[1])
    response = 1 - I * echo
    return Problem(
        "What a frame misses",
        "proof",
        minutes=12,
        setting=r"A room adds one echo, a single sample late: $x[n] = s[n] + \alpha\,s[n-1]$. Its frequency response is $a(\omega) = 1 + \alpha e^{-j\omega}$. "
        r"We take one frame of $N$ samples, with no window, and a bin whose frequency $\omega$ is a whole multiple of $2\pi/N$. In that bin, "
        r"$$s_f = \sum_{n=0}^{N-1} s[n]\,e^{-j\omega n}, \qquad x_f = \sum_{n=0}^{N-1} x[n]\,e^{-j\omega n}.$$",
        parts=[
            Part(
                r"Prove that $x_f = a(\omega)\,s_f + \alpha\,(s[-1] - s[N-1])$.",
                r"The direct sound contributes $s_f$. In the sum for the echo, put $m = n - 1$, which runs from $-1$ to $N - 2$: "
                r"$$\sum_{n=0}^{N-1} s[n-1]\,e^{-j\omega n} = \sum_{m=-1}^{N-2} s[m]\,e^{-j\omega (m+1)}.$$ "
                r"If $m$ ran from 0 to $N - 1$, this would be $e^{-j\omega} s_f$. It has the extra term $m = -1$, and lacks the term $m = N - 1$. So it equals "
                r"$$e^{-j\omega} s_f + s[-1] - s[N-1]\,e^{-j\omega N}.$$ "
                r"Now $\omega N$ is a whole number of turns, so $e^{-j\omega N} = 1$. Multiplying by $\alpha$ and adding $s_f$ gives the result.",
                {"the change of index": 1, "the two end terms": 2, r"$e^{-j\omega N} = 1$": 1},
            ),
            Part(
                r"Let $\alpha = «echo»$, $N = 4$ and $\omega = \pi/2$, and let the samples $s[-1], \dots, s[3]$ be $«s»$. "
                r"Compute $x_f$ from the samples of $x$, and confirm the result of (a).",
                r"The samples $x[0], \dots, x[3]$ are $«x»$, and the multipliers $e^{-j\omega n}$ are $(1, -j, -1, j)$. So $x_f = «x_f»$. "
                r"The same multipliers give $s_f = «s_f»$, and $a(\omega) = «response»$. Then "
                r"$$a(\omega)\,s_f = «product», \qquad \alpha\,(s[-1] - s[3]) = «echo»\,(«before» - «s3») = «error»,$$ and these add up to $x_f$.",
                {"$x_f$": 2, r"$a(\omega)\,s_f$": 1, "the last term, and the sum": 1},
            ),
            Part(
                r"The narrowband approximation (1) drops the last term in (a). Use your result to explain why (1) improves as the frame "
                r"grows, and to show that it is exact for a source that repeats every $N$ samples.",
                r"The dropped term contains just two samples, at the ends of the frame, however long the frame is. The sum $s_f$ has $N$ terms and "
                r"typically grows with $N$, so the dropped term matters less and less. If the source repeats every $N$ samples, then "
                r"$s[-1] = s[N-1]$, and the term is zero.",
                {"comparing the two magnitudes": 1, "the repeating source": 1},
            ),
        ],
        values={
            "echo": echo,
            "s": s,
            "x": x,
            "s_f": s_f,
            "x_f": x_f,
            "response": response,
            "product": expand(response * s_f),
            "before": before,
            "s3": s3,
            "error": echo * (before - s3),
        },
    )


def an_echo_from_the_side(rng: Generator) -> Problem:
    direct, late = pick(rng, (4, 3), (8, 6), (12, 5), (12, 9), (15, 8))
    u = pick(rng, Integer(1), I, -I)
    v = u * pick(rng, I, -I)
    a, b = Matrix([1, u]), Matrix([1, v])
    M = direct * a * a.H + late * b * b.H
    diagonal, modulus = direct + late, sqrt(direct**2 + late**2)
    return Problem(
        "An echo from the side",
        "calculation",
        minutes=11,
        setting=r"In one bin, two microphones record one talker as $\mathbf{c}_t = \mathbf{a}\,s_t + \mathbf{b}\,e_t$ in frame $t$. "
        r"The direct sound $s_t$ has the steering vector $\mathbf{a} = «a»$, and a late echo $e_t$ has $\mathbf{b} = «b»$. Over the recording, "
        r"$$\sum_t |s_t|^2 = «direct», \qquad \sum_t |e_t|^2 = «late», \qquad \sum_t s_t\,e_t^* = 0,$$ where a star is a complex conjugate. "
        r"We want to cancel this talker with a demixing vector $\mathbf{w}$ of length 1. The energy that leaks through is $\sum_t |\mathbf{w}^{\mathsf H}\mathbf{c}_t|^2$.",
        parts=[
            Part(
                r"Find a $\mathbf{w}$ that cancels the direct sound exactly. How much energy leaks through?",
                r"We need $\mathbf{w}^{\mathsf H}\mathbf{a} = 0$. The row $\mathbf{w}^{\mathsf H} = «row» / \sqrt2$ does this, and has length 1. So "
                r"$\mathbf{w} = «w» / \sqrt2$, or that times any number of magnitude 1. Its gain on the echo is $\mathbf{w}^{\mathsf H}\mathbf{b} = «(gain)» / \sqrt2$, "
                r"which has magnitude 1. So the leak is $«late»$.",
                {r"$\mathbf{w}$, with its conjugate and length": 2, "the leak": 1},
            ),
            Part(
                r"Find the matrix $\mathbf{M} = \sum_t \mathbf{c}_t\mathbf{c}_t^{\mathsf H}$ and its eigenvalues. Hence find the rank-one error, which is the smaller eigenvalue over the sum of both.",
                r"The terms that contain both $s_t$ and $e_t$ add up to zero, which leaves "
                r"$$\mathbf{M} = «direct»\,\mathbf{a}\mathbf{a}^{\mathsf H} + «late»\,\mathbf{b}\mathbf{b}^{\mathsf H} = «M».$$ "
                r"An eigenvalue $v$ satisfies $(«diagonal» - v)^2 = \left|«corner»\right|^2 = «modulus»^2$, so the two are $«smaller»$ and $«larger»$. "
                r"The rank-one error is $«smaller» / «total» = «error»$.",
                {r"$\mathbf{M}$": 2, "the eigenvalues": 1, "the error": 1},
            ),
            Part(
                r"What is the least leak that any $\mathbf{w}$ of length 1 can reach? What would it be if the echo came from the "
                r"same direction as the direct sound, so that $\mathbf{b} = \mathbf{a}$?",
                r"A $\mathbf{w}$ of length 1 cancels the line at right angles to it, and lets through all the energy that lies off that line. "
                r"For the best line, this energy is the smaller eigenvalue of $\mathbf{M}$, so the least leak is $«smaller»$. "
                r"That is less than the $«late»$ of (a): it pays to let in a little direct sound in order to cancel more of the echo. "
                r"If $\mathbf{b} = \mathbf{a}$, every $\mathbf{c}_t$ is a multiple of $\mathbf{a}$. The vector of (a) then leaks nothing, however late the echo is.",
                {"the smaller eigenvalue": 1, "no leak from one direction": 1},
            ),
        ],
        values={
            "a": tuple(a),
            "b": tuple(b),
            "direct": direct,
            "late": late,
            "row": (1, -1 / u),
            "w": (1, -u),
            "gain": 1 - v / u,
            "M": M,
            "diagonal": diagonal,
            "corner": M[0, 1],
            "modulus": modulus,
            "smaller": diagonal - modulus,
            "larger": diagonal + modulus,
            "total": 2 * diagonal,
            "error": (diagonal - modulus) / (2 * diagonal),
        },
    )


def cancelling_a_late_arrival(rng: Generator) -> Problem:
    delay, quarters = pick(rng, 4, 5, 8, 10), pick(rng, 1, 3)
    amplitude, slip = Rational(1, pick(rng, 2, 3)), pick(rng, 1, 2, 4)
    hertz = quarters * FS // (4 * delay)
    omega = 2 * pi * hertz / FS
    entry = amplitude * exp(-I * omega * delay)
    written_omega = 2 * omega if slip == 1 else omega
    written_entry = amplitude * exp((I if slip == 2 else -I) * written_omega * delay)
    written_r = -1 / written_entry
    reasons = {
        1: r"A tone of $\nu$ hertz makes $\nu$ turns in a second, and a second has 16,000 samples. So $\omega = 2\pi\nu / 16000$. The student has divided by the highest frequency, 8000 Hz, instead.",
        2: r"A tone that is $\tau$ samples late is $e^{j\omega(n - \tau)} = e^{-j\omega\tau} e^{j\omega n}$. A delay gives a negative phase, and the student has given it a positive one.",
        4: r"The row is $\mathbf{w}^{\mathsf H}$, the *conjugate* transpose of $\mathbf{w}$. So $\mathbf{w} = (1, r^*)$, and since $r$ is not real, that differs from $(1, r)$.",
    }
    return Problem(
        "Cancelling a talker who is off to one side",
        "find the error",
        minutes=10,
        setting=r"Two microphones take 16,000 samples a second, in a place with no echoes. Talker 1 reaches both at the same time, with the same amplitude. "
        r"At microphone 2, talker 2 arrives $\tau = «delay»$ samples later than at microphone 1, and with $«amplitude»$ of the amplitude. A student wants a demixing vector $\mathbf{w}$ "
        r"whose output $\mathbf{w}^{\mathsf H}\mathbf{x}$ cancels talker 2 in the bin at $«hertz»$ Hz. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. The bin's tone is $e^{j\omega n}$, where $n$ counts the samples and $\omega = 2\pi \cdot «hertz» / «written_rate» = «written_omega»$."
        "\n\n"
        r"2. Divided by its first entry, the steering vector of talker 2 is $\mathbf{a}_2 = \left(1,\ «amplitude»\,e^{«sign»j\omega\tau}\right) = «written_a»$."
        "\n\n"
        r"3. A row $(1, r)$ cancels it if $1 + r \cdot «(written_entry)» = 0$, that is, if $r = «written_r»$."
        "\n\n"
        r"4. The demixing vector is therefore $\mathbf{w} = «written_w»$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Find the correct $\mathbf{w}$, with first entry 1. By what factor does it multiply the power of talker 1, compared with microphone 1?",
                r"We have $\omega = «omega»$, so $\omega\tau = «phase»$ and $e^{-j\omega\tau} = «turn»$. Then $\mathbf{a}_2 = «a»$, and the row needs "
                r"$r = «r»$. Its conjugate goes into $\mathbf{w} = «w»$. Talker 1 has $\mathbf{a}_1 = (1, 1)$, so the gain is "
                r"$\mathbf{w}^{\mathsf H}\mathbf{a}_1 = «gain»$, and the power is multiplied by $|«gain»|^2 = «power»$.",
                {"the steering vector": 1, r"$\mathbf{w}$": 1, "the factor": 1},
            ),
            Part(
                r"Suppose instead that talker 2 has the same amplitude at both microphones. Find the lowest frequency above 0 at which "
                r"no $\mathbf{w}$ can cancel talker 2 and keep talker 1. What happens to that frequency if the distance between the microphones is halved?",
                r"Now $\mathbf{a}_2 = (1, e^{-j\omega\tau})$. This equals $\mathbf{a}_1$ when $\omega\tau$ is a whole turn, and then whatever cancels one talker cancels "
                r"both. That is spatial aliasing. It first happens at $16000 / «delay» = «aliased»$ Hz. Half the distance gives half the delay, which doubles the frequency to $«doubled»$ Hz.",
                {"equal steering vectors": 1, "the frequency": 1, "its doubling": 1},
            ),
        ],
        values={
            "slip": slip,
            "delay": delay,
            "amplitude": amplitude,
            "hertz": hertz,
            "written_rate": FS // 2 if slip == 1 else FS,
            "written_omega": written_omega,
            "sign": "" if slip == 2 else "-",
            "written_entry": written_entry,
            "written_a": (1, written_entry),
            "written_r": written_r,
            "written_w": (1, written_r if slip == 4 else conjugate(written_r)),
            "omega": omega,
            "phase": omega * delay,
            "turn": entry / amplitude,
            "a": (1, entry),
            "r": -1 / entry,
            "w": (1, conjugate(-1 / entry)),
            "gain": 1 - 1 / entry,
            "power": 1 + amplitude**-2,
            "aliased": FS // delay,
            "doubled": 2 * FS // delay,
        },
    )


PROBLEMS = [the_comb_of_one_echo, cancelling_a_late_arrival, what_a_frame_misses, an_echo_from_the_side]
