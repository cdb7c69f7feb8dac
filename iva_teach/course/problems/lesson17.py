"""Problems of lesson 17: the seating plan, and why the microphones need one clock."""

from numpy.random import Generator
from sympy import I, Integer, cos, exp, pi, rad

from .problem import Part, Problem, pick

MILLION = Integer(10) ** 6


def two_phones_and_two_clocks(rng: Generator) -> Problem:
    longest = pick(rng, 200, 250, 500)  # the lead of a talker at 0°, in microseconds
    angles = pick(rng, (60, 90), (60, 120), (0, 90), (90, 120), (90, 180))
    drift = pick(rng, 10, 25, 50)  # in microseconds a second
    leads = [longest * cos(rad(angle)) for angle in angles]
    gap = leads[0] - leads[1]
    hertz = MILLION / (2 * gap)
    first, second = (exp(2 * pi * I * hertz * lead / MILLION) for lead in leads)
    return Problem(
        "Two phones and two clocks",
        "calculation",
        minutes=16,
        setting=r"Two phones lie $d = «centimetres»$ cm apart, and serve as microphones 1 and 2. There are no echoes, and sound travels at $c = 340$ m/s. "
        r"The lead is the time by which a sound reaches microphone 2 before microphone 1, and is negative if it arrives there later. A talker in the direction $\theta$ has the lead $\tau = d\cos\theta/c$. At a frequency of $\nu$ hertz, the steering vector is then $(1, e^{2\pi \mathrm{j} \nu\tau})$. "
        r"Talker 1 sits at $«angle_1»^\circ$ and talker 2 at $«angle_2»^\circ$, and they are equally loud. Their steering vectors are the columns of the mixing matrix $\mathbf{A}$.",
        parts=[
            Part(
                r"Find the two leads, in microseconds. Find the lowest frequency at which $|\det \mathbf{A}| = 2$, the most that it can be. Use this frequency from here on.",
                r"Sound takes $d/c = «longest»$ µs to pass between the phones, so the leads are $«lead_1»$ µs and $«lead_2»$ µs. The determinant is the difference of the second entries of the steering vectors. "
                r"Both have magnitude 1, so the difference has magnitude 2 when they are half a cycle apart. The leads differ by $«gap»$ µs, so a whole cycle must last $«period»$ µs, and $\nu = «hertz»$ Hz.",
                {"the leads": 2, "half a cycle": 1, "the frequency": 1},
            ),
            Part(
                r"Find the number $z$ for which the output $y = x_1 + z\,x_2$ cancels talker 2. What is its gain on talker 1?",
                r"At this frequency the steering vectors are $«a_1»$ and $«a_2»$. We need $1 + z \cdot «(second)» = 0$, so $z = «z»$. The gain on talker 1 is $1 + «(z)» \cdot «(first)» = 2$.",
                {"the steering vectors": 1, "$z$": 1, "the gain": 1},
            ),
            Part(
                r"The phones' clocks disagree, so that every second adds $«drift»$ µs to both leads. We keep $z$ as it is. After how many seconds does the output first contain both talkers with equal power? What does it contain after twice that time?",
                r"The extra lead turns the second entry of both steering vectors through the same phase $\psi$. The gains become $1 + e^{\mathrm{j}\psi}$ on talker 1, and $1 - e^{\mathrm{j}\psi}$ on talker 2. "
                r"They first have the same magnitude at $\psi = 90^\circ$. That is a quarter of a cycle, or $«quarter»$ µs, and it takes $«quarter» / «drift» = «seconds»$ s. "
                r"After twice that time $\psi = 180^\circ$, and the gains are 0 and 2. The output then contains talker 2 alone, whom it was meant to cancel.",
                {
                    "the two gains": 1,
                    "a quarter of a cycle": 1,
                    "the time": 1,
                    "the exchange of the talkers": 1,
                },
            ),
            Part(
                r"Does this drift of the clocks change $|\det \mathbf{A}|$? Which assumption of the method does it break?",
                r"It does not, since the gap between the two leads stays the same. At any one moment the mixing matrix can be inverted. But it is no longer *constant*, so no one demixing matrix suits the whole recording.",
                {"the determinant": 1, "the constant matrix": 1},
            ),
        ],
        values={
            "centimetres": longest * 340 / 10**4,
            "angle_1": angles[0],
            "angle_2": angles[1],
            "longest": longest,
            "lead_1": leads[0],
            "lead_2": leads[1],
            "gap": gap,
            "period": 2 * gap,
            "hertz": hertz,
            "a_1": (1, first),
            "a_2": (1, second),
            "first": first,
            "second": second,
            "z": -1 / second,
            "drift": drift,
            "quarter": float(gap / 2),
            "seconds": float(gap / 2 / drift),
        },
    )


PROBLEMS = [two_phones_and_two_clocks]
