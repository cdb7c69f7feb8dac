"""A right answer to each exercise, by another route than the check's and the notebook's.

They use nothing of iva_teach. As students' answers do, some return lists, some work in place, and some
choose their own order, scale or phase.
"""

import cmath
import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
from scipy import integrate, linalg, optimize, special, stats

OTHER_ANSWERS = {}


def answers(name):
    def register(function):
        OTHER_ANSWERS[name] = function
        return function

    return register


def table(entry, *shape):
    """Nested lists, with entry(i, j, …) at [i][j]…."""
    if not shape:
        return entry()
    return [table(lambda *rest, i=i: entry(i, *rest), *shape[1:]) for i in range(shape[0])]


def db(ratio):
    return 10 * math.log10(ratio)


def form(u, V, w):
    """uᴴ V w."""
    return sum(u[a].conjugate() * V[a, b] * w[b] for a, b in np.ndindex(V.shape))


def vertex(parabola):
    """Where a parabola is least, from three of its values."""
    left, middle, right = parabola(-1), parabola(0), parabola(1)
    return (left - right) / (2 * (left - 2 * middle + right))


def slope(function, x):
    """The derivative, by a complex step."""
    return function(x + 1e-20j).imag / 1e-20


def log_p_of_bin(s, scale, gamma):
    return -math.log(math.pi * math.gamma(2 / gamma + 1) * scale) - abs(s / math.sqrt(scale)) ** gamma


@answers("01.1")
def gram_schmidt(C):
    rows = []
    for row in np.eye(len(C)):
        for earlier in rows:
            row = row - (row @ C @ earlier) * earlier
        rows.append(row / math.sqrt(row @ C @ row))
    return rows


@answers("01.2")
def separation_by_sorting(W, A):
    ratios = []
    for row in W:
        *others, strongest = sorted(np.dot(row, column) ** 2 for column in A.T)
        ratios.append(db(strongest / sum(others)))
    return ratios


@answers("01.3")
def generalised_eigenvectors_in_any_order_and_scale(C1, C2):
    _, vectors = linalg.eig(C2, C1)
    return [(-3) ** k * row for k, row in enumerate(vectors.T[::-1])]


@answers("01.4")
def amuse_with_no_whitening_and_a_circular_shift(x, lag):
    change = x - np.roll(x, lag, axis=1)
    _, vectors = linalg.eigh(change @ change.T, x @ x.T)
    return [(-2) ** k * row for k, row in enumerate(vectors.T)]


@answers("02.1")
def open_air(hertz, distances):
    def entry(f, m, k):
        delay = distances[m, k] / 343
        return cmath.rect(1 / distances[m, k], -2 * math.pi * hertz[f] * delay)

    return table(entry, len(hertz), *distances.shape)


@answers("02.2")
def inverse_by_least_squares(X, g, hop):
    N, T = len(g), X.shape[1]
    analysis = np.zeros((T, N, (T - 1) * hop + N))
    for t, n in np.ndindex(T, N):
        analysis[t, n, t * hop + n] = g[n]
    frames = np.fft.irfft(X.T, N)
    return np.linalg.lstsq(analysis.reshape(T * N, -1), frames.ravel())[0]


@answers("02.3")
def measurement_by_least_squares(X, S):
    return [np.linalg.lstsq(S[:, f].T, X[:, f].T)[0].T for f in range(X.shape[1])]


@answers("03.1")
def image_by_silencing_the_others(W, Y, k):
    Y[np.arange(len(Y)) != k] = 0
    for f in range(len(W)):
        Y[:, f] = np.linalg.solve(W[f], Y[:, f])
    return Y


@answers("03.2")
def scores_by_pythagoras(y, s):
    basis, _ = np.linalg.qr(s.T)
    target, *others = (y @ basis) ** 2
    interference = sum(others)
    artefacts = y @ y - target - interference
    sir = db(target / interference)
    sar = db((target + interference) / artefacts)
    sdr = db(target / (interference + artefacts))
    return [sir, sar, sdr]


@answers("03.3")
def leads_by_the_adjugate(W, hertz):
    def lead(f, k):
        other_row = W[f, 1 - k]
        return cmath.phase(-other_row[0] / other_row[1]) / (2 * math.pi * hertz[f])

    return table(lead, len(W), 2)


@answers("03b.1")
def weights_frame_by_frame(Y):
    K, F, T = Y.shape
    return table(lambda k, t: F / (np.vdot(Y[k, :, t], Y[k, :, t]).real + F * 1e-10), K, T)


@answers("03b.2")
def covariance_by_outer_products(x, phi):
    return np.mean([weight * np.outer(frame, frame.conj()) for weight, frame in zip(phi, x.T)], axis=0)


@answers("03b.3")
def row_by_cholesky_in_another_phase(W, V, k):
    lower = np.linalg.cholesky(V)
    white = np.linalg.solve(lower, np.linalg.inv(W)[:, k])
    W[k] = 1j * white.conj() @ np.linalg.inv(lower) / np.linalg.norm(white)
    return W


@answers("03b.4")
def separator_on_the_outputs_with_all_bins_at_once(X, n_iter):
    K, _, T = X.shape
    Y = X.copy()
    for _, k in product(range(n_iter), range(K)):
        phi = 1 / (np.mean(abs(Y[k]) ** 2, axis=0) + 1e-10)
        inverse = np.linalg.inv(np.einsum("t,aft,bft->fab", phi, Y, Y.conj()) / T)
        Y[k] = np.einsum("fb,bft->ft", inverse[:, k] / np.sqrt(inverse[:, k, [k]].real), Y)
    gains = [np.linalg.lstsq(Y[:, f].T, X[0, f])[0] for f in range(X.shape[1])]
    return np.transpose(gains)[..., None] * Y


@answers("03b.5")
def quietest_by_singular_vectors(x, is_pause):
    return -1j * np.linalg.svd(x[:, is_pause])[0][:, -1]


@answers("04.1")
def lam_by_the_gamma_distribution(power, rho, gamma):
    mean_square = special.poch(2 / gamma, 2 / gamma)
    return power / (rho * mean_square)


@answers("04.2")
def tail_by_integration(r, scale, gamma):
    def ring(radius):
        return 2 * math.pi * radius * math.exp(log_p_of_bin(radius, scale, gamma))

    return [1 - integrate.quad(ring, 0, radius, epsabs=1e-12, epsrel=1e-12)[0] for radius in r]


@answers("04.3")
def frame_log_density(S, rho, lam, gamma):
    F, T = S.shape
    return [sum(log_p_of_bin(S[f, t], rho[t] * lam[f], gamma) for f in range(F)) for t in range(T)]


@answers("04.4")
def power_law_by_differentiation(s, lam, nu):
    def p(power):
        return nu * lam**nu / (math.pi * (lam + power) ** (nu + 1))

    power = (s * s.conj()).real
    return np.array([p(power), slope(lambda power: -np.log(p(power)), power)])


@answers("05.1")
def simple_cost(W, X, lam):
    K, F, T = X.shape
    J = -sum(np.linalg.slogdet(W_f @ W_f.conj().T)[1] for W_f in W)
    for k, f, t in np.ndindex(K, F, T):
        J -= log_p_of_bin(W[f, k] @ X[:, f, t], lam[k, f], 2) / T
    return J


@answers("05.2")
def floored_power_left_complex(w, x, d, eps):
    return [form(w, np.outer(frame, frame.conj()) + eps * np.diag(d), w) for frame in x.T]


@answers("05.3")
def untied_without_logs(pi, log_p):
    return np.log(np.prod(np.tensordot(pi, np.exp(log_p), 1), axis=0))


@answers("06.1")
def posterior_from_two_real_gaussians(y, pi, lam):
    deviation = np.sqrt(lam / 2)[:, :, None]
    log_p = stats.norm.logpdf(y.real, scale=deviation) + stats.norm.logpdf(y.imag, scale=deviation)
    log_joint = np.log(pi)[:, None] + log_p.sum(axis=1)
    return [1 / np.exp(log_joint - own).sum(axis=0) for own in log_joint]


@answers("06.2")
def gap_as_a_divergence(log_pi, log_p):
    gaps = []
    for frame in log_p.T:
        joint = np.exp(log_pi + frame)
        hard = joint == joint.max()
        gaps.append(special.rel_entr(hard, joint / joint.sum()).sum())
    return gaps


@answers("06.3")
def annealed_by_powers(log_pi, log_p, tau):
    q = (np.exp(log_pi) * np.exp(log_p).T).T ** (1 / tau)
    return q / sum(q)


@answers("07.1")
def rho_by_loops(y, lam, gamma):
    F, T = y.shape

    def rho(i, t):
        total = sum(abs(y[f, t]) ** gamma[i] / lam[i, f] ** (gamma[i] / 2) for f in range(F))
        return (gamma[i] * total / (2 * F)) ** (2 / gamma[i])

    return table(rho, len(lam), T)


@answers("07.2")
def pin_in_place(lam, rho):
    for spectrum, gains in zip(lam, rho):
        factor = math.prod(spectrum) ** (1 / len(spectrum))
        spectrum /= factor
        gains *= factor
    return [lam.tolist(), rho]


@answers("07.3")
def pi_by_normalising(q, alpha):
    counts = [alpha + sum(row) for row in q]
    return tuple(count / sum(counts) for count in counts)


@answers("07.4")
def shared_lam_by_loops(y, q, rho, gamma):
    lam = []
    for row in y:
        B = sum(q[i, t] * abs(row[t] / math.sqrt(rho[i, t])) ** gamma for i, t in np.ndindex(q.shape))
        lam.append((gamma * B / (2 * len(row))) ** (2 / gamma))
    return lam


@answers("08.1")
def parabola_by_differentiation(y_hat, gamma):
    power = y_hat.real**2 + y_hat.imag**2
    a = slope(lambda power: power ** (gamma / 2), power)
    return [a, power ** (gamma / 2) - a * power]


@answers("08.2")
def centre_by_minimising(z, m_hat, gamma):
    def bound(m):
        return sum(gamma / 2 * abs(point - m_hat) ** (gamma - 2) * abs(point - m) ** 2 for point in z)

    return complex(vertex(bound), vertex(lambda m: bound(1j * m)))


@answers("08.3")
def log_cosh_by_differentiation(y, y_hat):
    def contrast(power):
        return np.log(np.cosh(np.sqrt(power)))

    power, power_hat = abs(y) ** 2, abs(y_hat) ** 2
    return contrast(power_hat) + slope(contrast, power_hat) * (power - power_hat)


@answers("09.1")
def V_by_loops(x, y_hat, q, rho, lam, gamma):
    V = 0
    for i, t in np.ndindex(q.shape):
        weight = q[i, t] * gamma[i] / 2 * abs(y_hat[t]) ** (gamma[i] - 2)
        weight /= (rho[i, t] * lam[i]) ** (gamma[i] / 2)
        V = V + weight * np.outer(x[:, t], x[:, t].conj())
    return V / len(y_hat)


def filter_by_null_space(W, V, k):
    """The filter that is V-orthogonal to the other rows, at whatever phase it comes."""
    w = linalg.null_space(np.delete(W, k, axis=0) @ V)[:, 0]
    return w / cmath.sqrt(form(w, V, w))


@answers("09.2")
def update_in_place(W, V_k, k):
    W[k] = 1j * filter_by_null_space(W, V_k, k).conj()
    return W


@answers("09.3")
def fall_by_taking_the_step(W, V_k, k):
    def bound():
        return form(W[k].conj(), V_k, W[k].conj()) - 2 * math.log(abs(np.linalg.det(W)))

    before = bound()
    update_in_place(W, V_k, k)
    return before - bound()


@answers("09.4")
def avoiding_filter(W, V_k, k, a, mu):
    for m, n in np.ndindex(V_k.shape):
        V_k[m, n] += mu * a[m] * a[n].conjugate()
    return list(filter_by_null_space(W, V_k, k))


@answers("10.1")
def faults_by_cases(costs, K, F):
    return [
        math.isnan(before) or math.isnan(after) or after > before + K * F / 1e9
        for before, after in zip(costs, costs[1:])
    ]


@answers("10.2")
def drift_by_parts(a, b, K, F):
    scale = 1 / math.sqrt(a)
    normaliser = K * F * math.log(scale**2)
    determinant = F * math.log(scale**K)
    return normaliser - b * determinant


@answers("10.3")
def residual_by_loops(y, phi):
    K, T = y.shape
    return table(lambda l, k: np.vdot(y[k], phi[k] * y[l]) / T - (l == k), K, K)


@answers("10.4")
def limit_by_going_on(J0, J1, J2):
    fall, ratio = J1 - J2, (J1 - J2) / (J0 - J1)
    while fall > 1e-14:
        fall *= ratio
        J2 -= fall
    return J2


@answers("10b.1")
def cggmm_with_w_first_and_the_e_step_last(X, gamma, n_iter):
    (K, F, T), I = X.shape, len(gamma)
    level = np.mean(abs(X) ** 2, axis=2)
    D = level + level.mean(axis=1)[:, None] / 1e4
    R = np.array(table(lambda f, t: np.outer(X[:, f, t], X[:, f, t].conj()) + np.diag(D[:, f]) / 1e6, F, T))
    W, V, h = np.array([np.eye(K) + 0j] * F), None, gamma[:, None, None] / 2

    def power():
        return (W[:, None] @ R @ W.conj().mT[:, None]).diagonal(axis1=2, axis2=3).real.transpose(2, 0, 1)

    def terms(lam, rho):
        return (P[:, None] / lam[..., None] / rho[:, :, None]) ** h

    def new_lam():
        total = np.einsum("kift,kit->kif", terms(np.ones((K, I, F)), rho), q / q.sum(axis=2)[..., None])
        return (h[..., 0] * total) ** (1 / h[..., 0])

    def new_rho():
        return (h[..., 0] * terms(lam, np.ones((K, I, T))).mean(axis=2)) ** (1 / h[..., 0])

    def posterior_and_cost():
        area = np.pi * special.gamma(1 / h + 1) * lam[..., None] * rho[:, :, None]
        log_p = -(np.log(area) + terms(lam, rho)).sum(axis=2)
        log_joint = np.log(pi)[..., None] + log_p
        J = -np.logaddexp.reduce(log_joint, axis=1).sum() / T - 2 * np.linalg.slogdet(W)[1].sum()
        return log_p, special.softmax(log_joint, axis=1), J

    P = power()
    rank = stats.rankdata(P.sum(axis=1), axis=1) - 1
    q = np.array(table(lambda k, i, t: i <= rank[k, t] * I / T < i + 1, K, I, T))
    rho = np.tile(P.mean(axis=1)[:, None], (1, I, 1))
    pi, lam = q.mean(axis=2), new_lam()
    rho = new_rho()
    log_p, q, J = posterior_and_cost()
    costs = [J]
    for _ in range(n_iter):
        phi = (h * q[:, :, None] * terms(lam, rho)).sum(axis=1) / P
        V = (phi[..., None, None] * R).mean(axis=2)
        for k, f in product(reversed(range(K)), range(F)):
            w = linalg.solve(V[k, f], linalg.inv(W[f])[:, k])
            W[f, k] = -w.conj() / np.sqrt(np.vdot(w, V[k, f] @ w).real)
        P = power()
        rho = new_rho()
        lam, pi = new_lam(), q.mean(axis=2)
        log_p, q, J = posterior_and_cost()
        costs.append(J)
    return locals()


@answers("10b.2")
def lam_test_by_updating(P, q, lam, rho, gamma):
    updated = (gamma / 2 * np.average((P / rho) ** (gamma / 2), axis=1, weights=q)) ** (2 / gamma)
    return (updated / lam) ** (gamma / 2)


@answers("10b.3")
def trusting_m_steps_by_loops(P, q, rho, gamma, trust):
    (I, T), F = q.shape, len(P)

    def fitted(i, ratios, counts=None):
        return (gamma[i] / 2 * np.average(ratios ** (gamma[i] / 2), weights=counts)) ** (2 / gamma[i])

    lam = table(lambda i, f: fitted(i, P[f] / rho[i], q[i] * trust), I, F)
    return [np.average(q, axis=1, weights=trust), lam, table(lambda i, t: fitted(i, P[:, t] / lam[i]), I, T)]


@answers("11.1")
def weights_by_differentiation(y, c):
    return [slope(lambda power: cmath.sqrt(c**2 + power), np.vdot(frame, frame).real) for frame in y.T]


@answers("11.2")
def activations_in_place(y, b, a):
    v = np.einsum("fn,nt->ft", b, a)
    for n, t in np.ndindex(a.shape):
        above = sum(b[f, n] * abs(y[f, t] / v[f, t]) ** 2 for f in range(len(b)))
        below = sum(b[f, n] / v[f, t] for f in range(len(b)))
        a[n, t] *= math.sqrt(above / below)
    return a


@answers("11.3")
def bands_by_loops(B, power):
    K, _, T = power.shape
    cost, weights = 0, np.zeros_like(power)
    for k, t, band in product(range(K), range(T), B):
        sigma = band @ power[k, :, t] / sum(band)
        cost += band @ (math.log(math.pi * sigma) + power[k, :, t] / sigma) / T
        weights[k, :, t] += band / sigma
    return cost, weights


def weighted_power(y, q, nu, t):
    return sum(q[d, t] * nu[f][d] * abs(y[f, t]) ** 2 for f in range(len(y)) for d in range(len(q)))


@answers("12.1")
def m_steps_by_loops(y, q, h):
    F, T = y.shape
    nu = table(lambda f, d: sum(q[d]) / sum(q[d] * h * abs(y[f]) ** 2), F, len(q))
    for t in range(T):
        h[t] = F / weighted_power(y, q, nu, t)
    return nu, h


@answers("12.2")
def outputs_by_generalised_eigenvectors(x, phi):
    C, V_1, V_2 = (weights * x @ x.conj().T / x.shape[1] for weights in (1, *phi))
    _, filters = linalg.eigh(V_1 - V_2, C)
    return [phase * w.conj() @ x for phase, w in zip((1j, -1), filters.T)]


@answers("12.3")
def gain_as_the_mode_of_a_gamma(y, q, nu, a, b):
    shape = a + len(y)
    rates = [b + weighted_power(y, q, nu, t) for t in range(y.shape[1])]
    return [(shape - 1) / rate for rate in rates]


@answers("13.1")
def interval_by_scipy(a, b):
    d = a.mean(axis=1) - b.mean(axis=1)
    return stats.t.interval(0.95, len(d) - 1, d.mean(), math.sqrt(np.cov(d) / len(d)))


@answers("13.2")
def log_odds_unsimplified(y, gamma):
    def log_p(frame, shape):
        rho = (shape * sum(abs(frame) ** shape) / (2 * len(frame))) ** (2 / shape)
        return sum(log_p_of_bin(s, rho, shape) for s in frame.tolist())

    return [log_p(frame, gamma[0]) - log_p(frame, gamma[1]) for frame in y.T]


@answers("13.3")
def p_value_of_means_as_a_fraction(d):
    parts = [difference / len(d) for difference in d.tolist()]
    means = [sum(signed) for signed in product(*[(part, -part) for part in parts])]
    return Fraction(sum(abs(mean) >= abs(float(d.mean())) for mean in means), len(means))


@answers("14.1")
def order_by_least_distance(v, guide):
    distances = table(lambda place, output: sum((guide[place] - v[output]) ** 2), len(v), len(v))
    return optimize.linear_sum_assignment(distances)[1]


@answers("14.2")
def ip2_by_scipy(V_1, V_2):
    mu, filters = linalg.eigh(V_1, V_2)  # each has wᴴV₂w = 1, and so wᴴV₁w = μ
    return [-1j * filters[:, 0].conj() / math.sqrt(mu[0]), filters[:, 1].conj()]


@answers("14.3")
def steer_with_matrices(y, phi, k):
    K, T = y.shape
    step = np.eye(K, dtype=complex)
    for m in range(K):
        V = phi[m] * y @ y.conj().T / T
        step[m, k] = V[k, k] ** -0.5 if m == k else -V[m, k] / V[k, k]
    return step @ y


@answers("14.4")
def steered_in_place(A, v, k):
    for m in range(len(A)):
        if m != k:
            A[:, k] += v[m] * A[:, m]
    A[:, k] /= 1 - v[k]
    return A


@answers("15.1")
def blur_weights_by_differentiation(S, B, delta):
    def cost(cell, extra):
        power = abs(S) ** 2 + extra * (np.arange(len(S)) == cell)
        return np.log(B @ power + delta).sum()

    return table(lambda cell: slope(lambda extra: cost(cell, extra), 0), len(S))


@answers("15.2")
def two_steps_by_least_squares(u, S, D_1, D_2):
    def real_column(Z):
        return (np.sqrt(u) * [Z.real, Z.imag]).ravel()

    directions = np.column_stack([real_column(D_1), real_column(D_2)])
    return tuple(np.linalg.lstsq(directions, real_column(S))[0])


@answers("15.3")
def scales_by_cramer(G):
    def scale(k):
        replaced = G.copy()
        replaced[k] = 1
        return np.linalg.det(replaced) / np.linalg.det(G)

    return table(scale, len(G))


@answers("15.4")
def cautious_by_minimising(u, S, D, p, e, eta):
    return vertex(lambda mu: np.sum(u * abs(S - mu * D) ** 2) + eta * np.sum((p + mu * e) ** 2))


@answers("16.1")
def forgetting_by_search(half_life, hop, fs):
    return optimize.brentq(lambda alpha: alpha ** (half_life * fs / hop) - 0.5, 0, 1)


@answers("16.2")
def fair_mean_by_weights(z, alpha):
    return [np.average(z[:t], weights=alpha ** np.arange(t)[::-1]) for t in range(1, len(z) + 1)]


@answers("16.3")
def next_lam_from_running_sums(lam, y, pi, q, beta, gamma):
    rho = (gamma / (2 * len(y)) * sum(abs(y / np.sqrt(lam)) ** gamma)) ** (2 / gamma)
    A = beta * pi + (1 - beta) * q
    old_B = 2 / gamma * pi * lam ** (gamma / 2)
    B = beta * old_B + (1 - beta) * q * abs(y / math.sqrt(rho)) ** gamma
    return (gamma * B / (2 * A)) ** (2 / gamma)


@answers("16.4")
def next_inverse_as_in_recursive_least_squares(U, x, phi, alpha):
    gain = U @ x / (alpha / ((1 - alpha) * phi) + form(x, U, x))
    U -= np.outer(gain, x.conj() @ U)
    U /= alpha
    return U


@answers("17.1")
def least_gap_over_pairs(angles, spacing):
    delays = [spacing * math.sin(math.radians(90 - angle)) / 343 for angle in angles]
    return 1e6 * min(abs(first - second) for first, second in combinations(delays, 2))


@answers("17.2")
def snr_by_the_textbook(x, bits):
    return 6.02 * bits + 4.77 + db(x @ x / len(x))


@answers("17.3")
def sir_by_weights(y, alone):
    return [
        db(np.average(output**2, weights=own)) - db(np.average(output**2, weights=other))
        for output, own, other in zip(y, alone, alone[::-1])
    ]


@answers("17.4")
def direction_by_wavelengths(a, hertz, spacing):
    cycles = np.log(a[1] * a[0].conjugate()).imag / math.tau
    return 90 - math.degrees(math.asin(cycles * 343 / hertz / spacing))


@answers("17.5")
def drift_by_a_straight_line(cross, hertz, hop):
    cycles = np.unwrap(np.angle(cross)) / math.tau
    return 1e6 * np.polyfit(hop * np.arange(len(cross)), cycles, 1)[0] / hertz


@answers("18.1")
def pattern_by_projected_distances(w, positions, hertz, degrees):
    wavelength = 343 / hertz

    def arrival(position, angle):
        metres = (complex(*position) / cmath.rect(1, math.radians(angle))).real
        return cmath.rect(1, math.tau * metres / wavelength)

    return [abs(np.vdot(w, [arrival(position, angle) for position in positions])) for angle in degrees]


@answers("18.2")
def candidates_by_walking_down(b, hertz, spacing):
    step = 343 / hertz / spacing
    cosine = 1 - (1 - step * cmath.phase(b[1] * b[0].conjugate()) / math.tau) % step
    directions = []
    while cosine >= -1:
        directions.append(math.degrees(math.acos(cosine)))
        cosine -= step
    return directions


@answers("18.3")
def hiss_from_its_covariance(W):
    scales = linalg.solve(W.T, np.eye(len(W))[0])
    return [db(abs(scale) ** 2 * power) for scale, power in zip(scales, np.diag(W @ W.conj().T).real)]


@answers("18.4")
def beamformer_in_the_null_space(A, g, U):
    feasible, free = linalg.pinv(A.conj().T) @ g, linalg.null_space(A.conj().T)
    return feasible - free @ linalg.solve(free.conj().T @ U @ free, free.conj().T @ U @ feasible)


@answers("19.1")
def least_divergence_from_two_means(P, v):
    ratios = (P / v).ravel()
    return math.log(ratios.mean() / stats.gmean(ratios))


@answers("19.2")
def normalised_in_place(B, A):
    for k, n in np.ndindex(A.shape[:2]):
        total = math.fsum(B[k, :, n])
        B[k, :, n] /= total
        A[k, n] *= total
    return B, A


@answers("19.3")
def activations_from_a_mean_of_known_ratios(P, B, A, is_known):
    def entry(n, t):
        spectra = B[is_known[:, t]]
        v = spectra @ A[:, t]
        return A[n, t] * math.sqrt(np.average(P[is_known[:, t], t] / v, weights=spectra[:, n] / v))

    return table(entry, *A.shape)


@answers("19.4")
def sparse_activations_by_a_root(P, B, A, mu):
    def entry(n, t):
        v = B @ A[:, t]
        c = B[:, n] * A[n, t] / v

        def bound(a):
            return sum(B[:, n] * a / v + P[:, t] * c**2 / (B[:, n] * a)) + mu * a

        return optimize.brentq(lambda a: slope(bound, a), 1e-6, 1e6)

    return table(entry, *A.shape)


@answers("20.1")
def background_from_a_null_space(W, C):
    rows = linalg.null_space(W @ C).conj().T
    return linalg.solve(rows[:, len(W) :], rows)


@answers("20.2")
def filter_from_a_square_root(V):
    root = linalg.cholesky(V)  # the weighted power is the squared length of root @ w
    return list(linalg.lstsq(root[:, 1:], root[:, 0])[0])


@answers("20.3")
def canceller_by_scaled_least_squares(x, u, taps, n_iter):
    shifted = linalg.toeplitz(u, np.zeros(taps))
    y = x
    for _ in range(n_iter):
        size = np.hypot(abs(y), 0.1)
        y = x - shifted @ linalg.lstsq(shifted / size[:, None], x / size)[0]
    return y


@answers("21.1")
def slopes_by_a_complex_step(M, b, N, d, u, r):
    def mean_loss(M):
        a = M @ u + b
        z = N @ np.where(a.real > 0, a, 0) + d
        return np.sum(z + r / np.exp(z)) / len(u.T)

    def slope(j, i):
        """Nothing is subtracted, so the step can be tiny."""
        moved = M.astype(complex)
        moved[j, i] += 1e-20j
        return mean_loss(moved).imag / 1e-20

    return table(slope, *M.shape)


@answers("21.2")
def variances_by_a_root(power, z):
    def frame(t):
        spectrum = np.exp(z[:, t])
        gain = optimize.brentq(lambda rho: np.sum(1 - power[:, t] / (rho * spectrum)), 1e-6, 1e6)
        return gain * spectrum

    return np.column_stack([frame(t) for t in range(power.shape[1])])


@answers("21.3")
def leads_by_subtraction(leads, pairs, n_talkers):
    totals, counts = [sum(leads)] * n_talkers, [len(leads)] * n_talkers
    for lead, pair in zip(leads, pairs):
        for talker in pair:
            totals[talker] -= lead
            counts[talker] -= 1
    return [total / count for total, count in zip(totals, counts)]


@answers("21.4")
def weights_entry_by_entry(M, b, n, power):
    def weight(f, t):
        return sum(n[j] * M[j, f] / (b[j] + np.dot(M[j], power[:, t])) for j in range(len(n)))

    return table(weight, *power.shape)


@answers("22.1")
def cost_from_one_large_covariance(C, W):
    K, demixing = W.shape[1], linalg.block_diag(*W)
    outputs = demixing @ np.block([list(row) for row in C]) @ demixing.T
    halves = [np.log(np.diag(linalg.cholesky(outputs[k::K, k::K]))).sum() for k in range(K)]
    return sum(halves) - np.log(linalg.svdvals(demixing)).sum()


@answers("22.2")
def residual_variances_by_regression(Sigma):
    signals = linalg.cholesky(Sigma)  # its columns have the inner products Sigma
    return [linalg.lstsq(np.delete(signals, d, axis=1), signals[:, d])[1] for d in range(len(Sigma))]


@answers("22.3")
def standard_form_a_data_set_at_a_time(Sigma):
    for d in range(len(Sigma)):
        divisor = math.copysign(math.sqrt(Sigma[d, d]), Sigma[0, d])
        Sigma[d] /= divisor
        Sigma[:, d] /= divisor
    return Sigma


@answers("22.4")
def two_data_sets_by_one_eigenproblem(x1, x2):
    K, C = len(x1), np.cov(x1, x2, bias=True)
    _, vectors = linalg.eigh(C, linalg.block_diag(C[:K, :K], C[K:, K:]))
    W = math.sqrt(2) * vectors.T[::-1][:K]
    return W[:, :K] @ x1, W[:, K:] @ x2
