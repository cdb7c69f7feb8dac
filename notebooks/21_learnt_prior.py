# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 21 · Can the prior be learnt?
#
# **Question.** Most of our priors began as a formula that somebody chose. But recordings of clean speech are easy to come by. Can a neural network learn from them what the prior should be? Would it separate better, and would the cost still fall?
#
# **Aims.** By the end you can
#
# - derive backpropagation for a small network, and check it numerically;
# - train that network, and run it as a prior in the loop;
# - test it on talkers whom it has never heard, and say how little five voices can show;
# - explain why the cost can now rise, and prevent it;
# - find out why it sometimes fails, and test a cure.
#
# **Time.** About 110 minutes to read, and 65 for the exercises.

# %%
from itertools import permutations

import numpy as np

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation.scale import demix, minimal_distortion
from iva_teach.experiments.claims import interval
from iva_teach.views import hidden, lesson21, listen, pipeline, show_table, unfold

# %% [markdown]
# ## Recap
#
# This elective needs lessons [11](11_other_priors.ipynb) and [13](13_replication.ipynb). You need not have met a neural network before.
#
# A separator has $K$ outputs, each with the power $P_{ft} = |y_{ft}|^2$ in bin $f$ of frame $t$. There are $F$ bins and $T$ frames. Suppose that the prior makes each $y_{ft}$ a circular complex Gaussian with the variance $v_{ft}$. With $\mathbf{W}_f$ for the demixing matrix, and a raised $k$ for the output, the cost is
#
# $$J = \frac1T \sum_{k,f,t} \Big( \log(\pi v_{ft}^k) + \frac{P_{ft}^k}{v_{ft}^k} \Big) - 2 \sum_f \log|\det \mathbf{W}_f| .$$

# %% [markdown]
# Each iteration of the loop takes two steps. First the prior's `update` chooses the variances. Then the row update improves $\mathbf{W}$, using the weights $\varphi_{ft} = 1/v_{ft}$. It cancels whatever is heard where the weights are large, so the variances should be small where the talker is quiet. Neither step raises $J$, and we call this property *descent*.
#
# The time-varying Gaussian prior, `gauss`, gives every bin of a frame the same variance. That is the frame's mean power, $\sigma_t = \frac1F \sum_f P_{ft}$. In this lesson a network chooses the variances, and the rest of the loop stays as it is.

# %% tags=["loop"]
pipeline("prior", descends=False)

# %% [markdown]
# ## What is there to learn?
#
# Until the separation is finished, an output contains its own talker and a *leak* of the other. Take one frame with two bins. Our talker is saying a vowel, which is strong in the low bin. The other talker is saying "s", which leaks into the high bin.
#
# | | low bin | high bin |
# | :-- | --: | --: |
# | our talker's power | 3 | 0.1 |
# | the leak's power | 0 | 0.9 |
# | the output's power $P$ | 3 | 1 |
# | the weight that `gauss` gives, $1/\sigma$ | 0.5 | 0.5 |
# | one over our talker's power | 0.33 | 10 |
#
# The high bin contains almost nothing but the leak, so it is just what the row update needs to hear. It deserves a weight of 10, and gets 0.5. But someone who knew speech could look at the output and say: "One mouth seldom makes a vowel and an 's' at once, so part of this is leak."

# %% [markdown]
# That is the job that we shall give the network. **It sees a frame of a leaky output, and estimates the power of the talker alone.** To keep it small, we divide the bins into $C = 16$ *bands* of equal width, and let it return one number $z_c$ for each band $c$. The variance of a bin in that band is then
#
# $$v_{ft} = \sigma_t\, e^{z_{ct}} .$$
#
# The exponential keeps the variance positive. If every $z$ is zero we have `gauss`, so the network has only to learn a correction to a prior that already works. In our table $\sigma = 2$, and the ideal factors $e^z$ are 1.5 and 0.05.

# %% [markdown]
# ### What the network sees
#
# Inside the loop, the scale of a bin says nothing about how loud the talker is there. That is the scale problem of [lesson 03](03_permutation_and_scale.ipynb), and we do not want the network to depend on it. So we first divide each bin by its mean power over time, and then average within each band. A band power of 1 means "as loud as usual". Our frames are 128 ms long, which gives 1025 bins.

# %%
stft = iva.STFT(2048)
F = 1025  # bins
C = 16  # bands
band = np.arange(F) * C // F  # the band of each bin, (F,)
averaging = np.array([(band == c) / np.sum(band == c) for c in range(C)])  # (C, F)


def band_powers(power):
    """power (..., F, T) → (..., C, T). The small constant keeps a later logarithm finite."""
    relative = power / power.mean(axis=-1, keepdims=True)
    return averaging @ relative + 1e-4


# %% [markdown]
# ### Examples to learn from
#
# An *example* is an input together with the answer that we want, its *target*. We can make as many as we like from clean speech, by adding the leak ourselves. In each band of each frame, we replace a random fraction of one talker's power by another's. The fraction is usually small. This is only a rough imitation of an unfinished separation, but it needs no room and no separator.
#
# The input $\mathbf{u}$ is the logarithm of the leaky band powers. The target $\mathbf{r}$ contains the ideal factors $e^z$. They are the clean band powers divided by $\sigma$, for which we take the mean of the leaky band powers.


# %%
def make_examples(talkers, rng):
    """A list of band powers, each (C, T) → the inputs u and the targets r, with an example in each column."""
    inputs, targets = [], []
    for own, other in 8 * list(permutations(talkers, 2)):  # every ordered pair, eight times
        shifted = np.roll(other, rng.integers(other.shape[1]), axis=1)  # a random shift in time
        fraction = rng.uniform(size=own.shape) ** 2
        leaky = (1 - fraction) * own + fraction * shifted
        inputs.append(np.log10(leaky))
        targets.append(own / leaky.mean(axis=0))
    return np.hstack(inputs), np.hstack(targets)


# %% [markdown]
# The course comes with five synthetic voices, each 28 seconds long. We train on three of them. The other two are **held out**: the network never learns from them, so they can show whether it has learnt about speech, or only about three voices. Here are some of their examples. Each column of a picture is one frame.

# %% tags=["examples"]
rng = np.random.default_rng(21)
clean = {name: band_powers(np.abs(stft.forward(iva.voice(name))) ** 2) for name in iva.VOICES}
u_train, r_train = make_examples([clean[name] for name in iva.VOICES[2:]], rng)
u_held, r_held = make_examples([clean[name] for name in iva.VOICES[:2]], rng)
print(f"{u_train.shape[1]} examples for training, and {u_held.shape[1]} held out")
lesson21.plot_example(u_held[:, :100], r_held[:, :100])

# %% [markdown]
# ## A loss for variances
#
# To train the network we need a **loss**, a number that says how bad its answer to an example is. We already have one: the prior's own cost for the *clean* talker. For the clean power $S$, that is $\log(\pi v) + S/v$. Put in $v = \sigma e^z$ and the target $r = S/\sigma$, and it becomes $\log(\pi\sigma) + z + r e^{-z}$. The network cannot change the first term, so we drop it. (What is left may be negative, and lower is still better.) Summed over the bands, the loss is
#
# $$\ell = \sum_c \big( z_c + r_c\, e^{-z_c} \big), \qquad \text{with the derivatives} \qquad \delta_c = \frac{\partial \ell}{\partial z_c} = 1 - r_c\, e^{-z_c} .$$

# %% [markdown]
# The derivative is zero when $e^{z} = r$, so the loss is least at the right answer. But the network cannot always know the answer. Suppose that the same input comes half of the time with $r = 0.1$, and otherwise with $r = 1.9$. The mean derivative is $1 - 1 \times e^{-z}$, because the mean of $r$ is 1. So the best answer is $e^z = 1$. The network will learn the *mean* of the powers that its input leaves possible, which is what a variance should be.
#
# This also shows why we added a leak. Given a clean input, the best network would only copy it, and would need to know nothing about speech.

# %% [markdown] tags=["layers"]
# ## A small network
#
# A **neural network** is a function made of matrix products, with a simple nonlinear function between them. Ours has two products:
#
# $$\mathbf{a} = \mathbf{M}\mathbf{u} + \mathbf{b}, \qquad \mathbf{h} = \tanh \mathbf{a}, \qquad \mathbf{z} = \mathbf{N}\mathbf{h} + \mathbf{d} .$$
#
# The hyperbolic tangent acts on each entry. It is an S-shaped curve from −1 to 1, and its derivative is $1 - h^2$. Without it, the two matrices would collapse into one. The $H = 32$ entries of $\mathbf{h}$ are the **hidden units**, so called because they are neither the input nor the answer. The matrices $\mathbf{M}$ and $\mathbf{N}$ and the vectors $\mathbf{b}$ and $\mathbf{d}$ are the *parameters*, 1072 numbers in all. (Other books call them weights and biases, but we keep the word "weight" for $\varphi$.)

# %% jupyter={"source_hidden": true} tags=["network"]
# Draw the network.
lesson21.plot_network()

# %% [markdown]
# In code, a network is the list of its four parameters. We start $\mathbf{M}$ at random, so that the hidden units differ from each other. We start $\mathbf{N}$ and $\mathbf{d}$ at zero, so that an untrained network returns $\mathbf{z} = 0$.


# %%
def new_network(rng, H=32):
    return [rng.normal(0, 0.2, (H, C)), np.zeros((H, 1)), np.zeros((C, H)), np.zeros((C, 1))]


def forward(network, u):
    """u (..., C, T) → z (..., C, T), and the hidden units h (..., H, T)."""
    M, b, N, d = network
    h = np.tanh(M @ u + b)
    return N @ h + d, h


def loss(z, r):
    """ℓ, averaged over the examples."""
    return np.sum(z + r * np.exp(-z), axis=0).mean()


# %% [markdown]
# ## Backpropagation
#
# To improve the parameters, we need the derivative of the loss with respect to each one. Let us find these by hand for a network with one band and one hidden unit. Take $M = 1$, $b = 0$, $N = 2$ and $d = -1.2$. The input is $u = 0.693$, and the target is $r = 3$.
#
# Going forwards, $a = 0.693$, whose tanh is $h = 0.6$. Then $z = 2 \times 0.6 - 1.2 = 0$, and the loss is $0 + 3 = 3$.
#
# Now we go backwards, and ask of each quantity how the loss would respond if it grew a little. By the chain rule, each answer is an earlier answer times one more derivative.

# %% [markdown]
# | If this grows by $\epsilon$ | then | so the derivative of $\ell$ is |
# | :-: | :-- | :-- |
# | $z$ | $\ell$ grows by $(1 - re^{-z})\,\epsilon$ | $1 - 3 = -2$ |
# | $N$ | $z$ grows by $h\epsilon$ | $-2 \times 0.6 = -1.2$ |
# | $h$ | $z$ grows by $N\epsilon$ | $-2 \times 2 = -4$ |
# | $a$ | $h$ grows by $(1 - h^2)\,\epsilon$ | $-4 \times 0.64 = -2.56$ |
# | $M$ | $a$ grows by $u\epsilon$ | $-2.56 \times 0.693 = -1.77$ |
#
# The parameters $d$ and $b$ are simply added to $z$ and $a$, so they have the same derivatives as those, −2 and −2.56. All the derivatives are negative. That makes sense, since the network's factor was $e^0 = 1$ where the target was 3, and raising any parameter would raise its answer.

# %% [markdown]
# This backward pass through the chain rule is called **backpropagation**. In the full network, the entry $N_{cj}$ joins hidden unit $j$ to band $c$. It changes only $z_c$, so the derivative with respect to it is $\delta_c h_j$, just as in the table.
#
# The entry $M_{ji}$ joins input $i$ to hidden unit $j$. Here one thing is new. A hidden unit feeds *every* band, so we must add up its effects on all of them.


# %% jupyter={"source_hidden": true}
@unfold("The derivative with respect to an entry of the first matrix")
def derivative_for_m(lines):
    u, N, d, r = np.log(2), np.array([2, 1]), np.array([-1.2, -0.6]), np.array([3, 0.5])

    def derivative(function, x):
        return (function(x + 1e-6) - function(x - 1e-6)) / 2e-6

    def z_of(M):
        return N * np.tanh(M * u) + d

    h = np.tanh(u)
    delta = 1 - r * np.exp(-z_of(1))
    lines.example = (
        r"the network of the table, with a second band. Now $\mathbf{N} = (2, 1)$, $\mathbf{d} = (-1.2, -0.6)$ "
        r"and $\mathbf{r} = (3, 0.5)$, so that $\mathbf{z} = (0, 0)$ and $\boldsymbol\delta = (-2, 0.5)$."
    )
    lines.start(
        r"\frac{\partial \ell}{\partial M_{ji}}",
        derivative(lambda M: np.sum(z_of(M) + r * np.exp(-z_of(M))), 1),
        why="We measure this one by changing the entry a little.",
    )
    lines.step(
        r"= \new{\sum_c \delta_c}\, \frac{\partial z_c}{\partial M_{ji}}",
        delta @ derivative(z_of, 1),
        ask="Through which quantities does the loss depend on the parameters?",
        hint=r"The loss is a sum with one term for each $z_c$.",
        why=r"Each $z_c$ changes, and each change counts with its own derivative $\delta_c$.",
    )
    lines.step(
        r"= \sum_c \delta_c\, \new{N_{cj}\, \frac{\partial h_j}{\partial M_{ji}}}",
        delta @ N * derivative(lambda M: np.tanh(M * u), 1),
        ask=r"How does $z_c$ depend on this entry?",
        hint=r"$z_c = N_{c1} h_1 + N_{c2} h_2 + \dots + d_c$. Which of the hidden units changes?",
        why=r"Row $j$ of $\mathbf{M}$ feeds only hidden unit $j$, which $z_c$ contains with the factor $N_{cj}$.",
    )
    lines.step(
        r"= \sum_c \delta_c\, N_{cj}\, \new{(1 - h_j^2)\, \frac{\partial a_j}{\partial M_{ji}}}",
        delta @ N * (1 - h**2) * derivative(lambda M: M * u, 1),
        ask="Go back through the tanh.",
        hint=r"$h_j = \tanh a_j$.",
        why=r"The derivative of the tanh is $1 - h_j^2$.",
    )
    lines.step(
        r"= \sum_c \delta_c\, N_{cj}\, (1 - h_j^2)\, \new{u_i}",
        np.sum(delta * N * (1 - h**2) * u),
        ask="What is the last derivative?",
        hint=r"$a_j = M_{j1} u_1 + M_{j2} u_2 + \dots + b_j$.",
        why=r"The entry $M_{ji}$ multiplies the input $u_i$.",
    )
    lines.step(
        r"= \new{(\mathbf{N}^{\mathsf T} \boldsymbol\delta)_j}\, (1 - h_j^2)\, u_i",
        (N @ delta) * (1 - h**2) * u,
        ask="Write the sum as a matrix product.",
        hint=r"It runs over the first index of $\mathbf{N}$.",
        why=r"Values go forwards through $\mathbf{N}$, and derivatives come backwards through its transpose.",
    )


# %% [markdown]
# The factors before $u_i$ are $\partial\ell/\partial a_j$. So both matrices obey one rule: *the derivative for an entry is the derivative for the quantity that it feeds, times the value that it multiplies*. For $N_{cj}$ that quantity is $z_c$ and that value is $h_j$. For $M_{ji}$ they are $a_j$ and $u_i$. With an example in each column, a matrix product forms all these terms and adds them over the examples. Together, the derivatives make up the gradient.


# %%
def gradient(network, u, r):
    """The derivatives of the mean loss for M, b, N and d, each in its parameter's shape."""
    _, _, N, _ = network
    z, h = forward(network, u)
    grad_z = (1 - r * np.exp(-z)) / u.shape[1]  # δ, divided by the number of examples
    grad_a = (N.T @ grad_z) * (1 - h**2)
    grad_M, grad_b = grad_a @ u.T, grad_a.sum(axis=1, keepdims=True)
    grad_N, grad_d = grad_z @ h.T, grad_z.sum(axis=1, keepdims=True)
    return [grad_M, grad_b, grad_N, grad_d]


# %% tags=["prose-check"]
# The numbers worked by hand, and the count of parameters.
tiny = [np.array([[entry]]) for entry in (1, 0, 2, -1.2)]
by_hand = gradient(tiny, np.array([[0.693]]), np.array([[3]]))
assert np.allclose(np.ravel(by_hand), [-1.77, -2.56, -1.2, -2], atol=0.005)
assert sum(part.size for part in new_network(np.random.default_rng(0))) == 1072
own = np.array([3, 0.1])
sigma = np.mean(own + np.array([0, 0.9]))
assert sigma == 2 and np.allclose(own / sigma, [1.5, 0.05]) and np.allclose(1 / own, [0.33, 10], atol=0.005)

# %% [markdown]
# ### Check the gradient
#
# A wrong gradient raises no error, and may even lower the loss. So we test ours against the definition of a derivative. We move one parameter a little up and a little down, and divide the change in the loss by the distance. This needs two forward passes for each parameter, which is far too slow for training, but we do it only once.
#
# We test at random parameters. In a new network $\mathbf{N} = 0$, so the gradient for $\mathbf{M}$ would be zero even if we had forgotten the factor $1 - h^2$.

# %%
rng = np.random.default_rng(1)
trial = [rng.normal(0, 0.2, parameter.shape) for parameter in new_network(rng)]
u, r = u_train[:, 10:20], r_train[:, 10:20]

for name, parameter, derived in zip("MbNd", trial, gradient(trial, u, r)):
    measured = np.zeros_like(parameter)
    for index, value in np.ndenumerate(parameter.copy()):
        parameter[index] = value + 1e-5
        above = loss(forward(trial, u)[0], r)
        parameter[index] = value - 1e-5
        below = loss(forward(trial, u)[0], r)
        parameter[index] = value
        measured[index] = (above - below) / 2e-5
    error = np.abs(measured - derived).max()
    print(f"{name}: the gradient reaches {np.abs(derived).max():.1f}, and its largest error is {error:.0e}")
    assert error < 1e-6, f"The gradient for {name} is not the derivative of the loss."

# %% [markdown]
# **A good place to pause.** We have examples, a network, a loss and its gradient. Next we train the network and put it to work.

# %% [markdown]
# ## Training
#
# We have no formula for the best parameters, so we take many small steps against the gradient. Each step uses just 64 examples, drawn at random, which gives a rough gradient very cheaply. This is **stochastic gradient descent**. Unlike the row update, it needs a step size.


# %%
def train(network, u, r, rng, n_steps=3000, step_size=0.01):
    """Return the network after n_steps more steps."""
    for _ in range(n_steps):
        drawn = rng.integers(u.shape[1], size=64)
        grads = gradient(network, u[:, drawn], r[:, drawn])
        network = [parameter - step_size * grad for parameter, grad in zip(network, grads)]
    return network


# %% [markdown]
# The widget follows one such training. Its middle picture shows the variances that the network gives to a held-out talker, beside the input and the clean powers. Before training it has vertical stripes, because `gauss` gives all the bands of a frame one variance. The curves show the mean loss so far. The grey line is the held-out loss of a simple rival, which *copies* the leaky band powers and takes them for the variances.
#
# **Predict.** After training, will the middle picture be as sharp as the clean one? Will the network beat copying, on talkers whom it has never heard?

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Train one network, keep it at several stages, and show the widget.
rng = np.random.default_rng(3)
stages = {0: new_network(rng)}
for count in (10, 30, 100, 300, 1000, 3000):
    done = max(stages)
    stages[count] = train(stages[done], u_train, r_train, rng, n_steps=count - done)
network = stages[3000]

examples = {"training": (u_train, r_train), "held out": (u_held, r_held)}
losses = {
    name: [loss(forward(stage, u)[0], r) for stage in stages.values()] for name, (u, r) in examples.items()
}
copying = loss(np.log(10**u_held / np.mean(10**u_held, axis=0)), r_held)
answers = {count: forward(stage, u_held[:, :100])[0] for count, stage in stages.items()}
lesson21.explore_training(u_held[:, :100], r_held[:, :100], answers, losses, copying).named({"count": 3000})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# After training it has the broad shapes of the speech, but it is smoother across the bands than the clean picture, and many gaps are not dark enough. The network cannot be sure what is leak, so it returns a mean.
#
# It does beat copying. The held-out loss falls from about 15 to about −6, and copying gets −2. So most of the fall can be had with no knowledge of speech, and only the last part needs any. A perfect answer would get about −28.
#
# The held-out loss ends below the training loss. The two curves are for different voices, so their heights need not agree. What matters is that both fall. If the held-out loss had turned upwards, the network would have been learning the accidents of its examples, which is called **overfitting**.
#
# </details>

# %% tags=["prose-check"]
# What the answer says about the losses.
held = losses["held out"]
assert np.allclose([held[0], held[-1], copying], [15, -6, -2], atol=1)
assert abs(loss(np.log(r_held), r_held) + 28) < 1.5 and held[-1] < losses["training"][-1]
assert all(np.all(np.diff(curve) < 0) for curve in losses.values())

# %% [markdown]
# ## The network as a prior
#
# As in lesson 11, a prior is an object with three methods, each of which takes the outputs' powers, (K, F, T). The weights and the cost are those of any Gaussian, so only `update` is new. It asks the network for the variances, and does not train it. One network serves every output. The network's input is made as in training, with each bin divided by its mean power. For $\sigma$ we skip that division, and take the plain mean power, as `gauss` does. That is safe, because the row update gives every bin a weighted power of 1, which keeps their scales similar.
#
# The line `descends = False` tells the loop not to warn us if $J$ rises, and we shall come back to it.


# %%
class LearntPrior:
    descends = False

    def __init__(self, network):
        self.network = network

    def update(self, power):
        z, _ = forward(self.network, np.log10(band_powers(power)))  # (K, C, T)
        sigma = power.mean(axis=1, keepdims=True)  # (K, 1, T)
        self.v = sigma * np.exp(z)[:, band]  # (K, F, T)

    def weights(self, power):
        return 1 / self.v

    def cost(self, power):
        return np.sum(np.log(np.pi * self.v) + power / self.v) / power.shape[-1]


# %% [markdown]
# We can test this class before we trust the training. An untrained network returns zeros, so it must give the same costs as the library's `gauss`, and it does. Our usual recording, the demo scene, is of the two held-out voices.

# %%
demo = iva.demo_scene(seconds=6)
X = stft.forward(demo.mixture)
untrained = iva.fit(X, LearntPrior(new_network(np.random.default_rng(0))), n_iter=10)
built_in = iva.fit(X, "gauss", n_iter=10)
assert np.allclose(untrained.cost, built_in.cost), "With z = 0, the learnt prior should be `gauss`."

# %% [markdown]
# ## Does it separate better?
#
# A lower loss is not yet a better separation. For that we use `iva.compare`, as in lesson 13. It runs each method on the same scenes, and scores the outputs by their signal-to-distortion ratio (SDR). We then form the paired 95% interval of one method's lead over another.
#
# No talker in a scene may have been used in training. But if we always held out the same two voices, we would learn about one pair only. So we *rotate*: we hold out voices 1 and 2, then 2 and 3, and so on round to 5 and 1. Each time we train a new network on the other three. This is a form of **cross-validation**.

# %%
options = {"n_iter": 30, "frame_seconds": 0.128, "jobs": 1, "progress": False}
folds, tables = {}, {}
for turn in range(5):
    held_out = (iva.VOICES[turn], iva.VOICES[(turn + 1) % 5])
    rng = np.random.default_rng(turn)
    u, r = make_examples([clean[name] for name in iva.VOICES if name not in held_out], rng)
    learnt = LearntPrior(train(new_network(rng), u, r, rng))

    scenes = list(iva.random_scenes(2, seconds=5, seed=turn, talkers=held_out))
    folds[held_out] = learnt, scenes
    tables[held_out] = iva.compare({"learnt": learnt, "gauss": "gauss"}, scenes, **options)

# %% [markdown]
# That makes ten scenes, two for each pair. We put them together, and set the learnt prior against `gauss`.
#
# **Predict.** The training took `gauss` as its start, and lowered the loss a long way. Will the learnt prior be ahead of `gauss` on every scene? Will its interval lie above zero?

# %% tags=["cold"]
leads = {"gauss": np.array([table.differences("learnt", "gauss") for table in tables.values()])}  # (5, 2)
lead = "The mean lead is {:+.1f} dB, with the interval [{:+.1f}, {:+.1f}]."
hidden(lead.format(*interval(leads["gauss"].ravel())), lesson21.plot_leads(leads, list(tables)))

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# No to both. It is ahead on about half of the scenes, and more than 5 dB behind on a few. Its interval reaches several decibels to either side, and includes zero: with other seeds, even the sign of the mean changes. The learnt prior is erratic, and we have no evidence yet that the learning helped.
#
# </details>

# %% tags=["prose-check"]
# What the answer says about the comparison.
assert not any(result.failures for result in tables.values())
_, cold_low, cold_high = interval(leads["gauss"].ravel())
assert cold_low < 0 < cold_high and cold_high - cold_low > 4
assert 3 <= np.sum(leads["gauss"] > 0) <= 7 and 2 <= np.sum(leads["gauss"] < -5) <= 4

# %% [markdown]
# ## What becomes of the descent?
#
# The row update still cannot raise $J$, since it lowers the cost for whatever variances it is given. The other half of the argument was that `update` *minimises* $J$ over the variances, or at least does no worse than the ones that it had. Our network makes no such promise. It was trained to suit the clean talker, while $J$ measures the fit to the output, leak and all.
#
# Go back to the frame with the powers $(3, 1)$. Under `gauss` both variances are 2. Leaving out the constant $\log\pi$, the frame costs $2\log 2 + 3/2 + 1/2 = 3.39$. A perfect network would change the variances to $(3, 0.1)$, and the cost to $\log 3 + \log 0.1 + 1 + 10 = 9.80$. *The right answer raises the cost.* The leak is now penalised, and that is what makes the row update remove it.

# %% [markdown]
# We can have the descent back if we treat the network's answer as a proposal. For fixed outputs, $J$ is a sum with one term for each frame of each output. So we accept the new variances in the frames where they cost no more than the old ones, and keep the old ones elsewhere. Then no term can rise. We call this the *cautious* prior.


# %%
class CautiousPrior(LearntPrior):
    descends = True
    v = None

    def update(self, power):
        old = self.v
        super().update(power)  # puts the proposal in self.v
        if old is not None:
            change = np.log(self.v / old) + power / self.v - power / old
            is_accepted = change.sum(axis=1, keepdims=True) <= 0  # (K, 1, T)
            self.v = np.where(is_accepted, self.v, old)


# %% [markdown]
# We run both priors on the demo scene, with the network of the widget. `iva.steps` gives us $J$ after each half of every iteration, and the picture shows by how much it changed. A mark above the zero line is a rise.
#
# **Predict.** With the learnt prior, will $J$ rise in the early iterations, or in the late ones? Will descent make the cautious prior separate well?

# %% jupyter={"source_hidden": true} tags=["descent"]
# Record J after every step of both priors, and score their outputs.
costs, fitted = {}, {}
for name, prior in {"learnt": LearntPrior(network), "cautious": CautiousPrior(network)}.items():
    costs[name] = []
    for step in iva.steps(X, prior, n_iter=30, tol=0):
        costs[name].append(step.cost)
    fitted[name] = step.W
fitted["gauss"] = iva.fit(X, "gauss", n_iter=30).W

outputs = {name: demix(minimal_distortion(W), X) for name, W in fitted.items()}
sounds = {name: stft.inverse(Y, demo.mixture.shape[1]) for name, Y in outputs.items()}
sdr = {name: iva.score(demo.references, sound).sdr.mean() for name, sound in sounds.items()}
ends = [(name, costs[name][-1], sdr[name]) for name in costs]
hidden(lesson21.plot_descent(costs), show_table(["prior", "final J", "SDR (dB)"], ends, ".1f"))

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# In the late ones. At first the outputs change so much that the new variances fit them better than the old ones. Later, most updates raise $J$, and the row update takes it down again. Under the cautious prior it never rises, but the steps soon become tiny.
#
# Descent does not promise a good separation. Both priors end with an SDR of about 10 dB or less, where `gauss` reaches 17. With another seed for the training, either may end at the lower cost, and now and then one of them separates well.
#
# </details>

# %% tags=["prose-check"]
# The frame worked by hand, and what the answer says about the two runs.
frame_costs = [np.sum(np.log(v) + np.array([3, 1]) / v) for v in (np.array([2, 2]), np.array([3, 0.1]))]
assert np.allclose(frame_costs, [3.39, 9.80], atol=0.005)
changes = np.diff(costs["learnt"])
of_rows, of_updates = changes[::2], changes[1::2]
assert np.all(of_rows < 0) and np.all(of_updates[:4] < 0) and np.mean(of_updates[-15:] > 0) > 0.6
assert np.all(np.diff(costs["cautious"]) < 1e-6) and costs["cautious"][-11] - costs["cautious"][-1] < 10
assert max(sdr["learnt"], sdr["cautious"]) < 11.5 and abs(sdr["gauss"] - 17) < 1

# %% [markdown]
# So with a network in the loop, a rise in $J$ no longer proves that there is a bug, and we lose one of our tests. That is why we checked the gradient, and checked the untrained prior against `gauss`. Nothing guarantees that the loop will settle, either, so we run it for a fixed number of iterations.
#
# There is a third way, which keeps the descent without refusing anything. Let the network *define* the contrast function $G$. The weights are then the derivatives of $G$ with respect to the powers, as in lesson 11. Exercise 21.4 tries this.

# %% [markdown]
# ## Why did it lose on the demo scene?
#
# On this recording, training has made the prior much worse. To see why, we use the true sources, and ask of each bin which talker has ended up in output 1.

# %% jupyter={"source_hidden": true} tags=["orders"]
# Find the order of the talkers that fits each bin better, and draw it.
S = stft.forward(demo.references)
holder = {}
for name in ("gauss", "learnt", "cautious"):
    errors = [np.sum(np.abs(outputs[name] - order) ** 2, axis=(0, 2)) for order in (S, S[::-1])]
    holder[name] = np.argmin(errors, axis=0)  # (F,)
lesson21.plot_orders(holder)

# %% tags=["prose-check"]
# `gauss` has one order, and the other two swap whole bands.
agreement = {key: averaging @ (talker == np.median(holder["gauss"])) for key, talker in holder.items()}
assert agreement["gauss"].min() > 0.7 and min(np.ptp(agreement[key]) for key in costs) > 0.8

# %% [markdown]
# Under `gauss`, output 1 contains one talker at nearly every frequency. Under the learnt prior, it has one talker in some bands and the other in the rest. This is a block permutation, the problem of lesson 03 for many bins at once. The cautious prior has it too. The large blocks end at multiples of 500 Hz, which are the edges of our bands. <span class="on-screen">Listen for both voices in the second player.</span>

# %% tags=["heard"]
listen({"gauss, output 1": sounds["gauss"][0], "learnt, output 1": sounds["learnt"][0]})

# %% [markdown]
# `gauss` keeps the bins in one order by giving them all the same variance. Our network lets each band follow its own input much more closely. That lowered the loss, but it also weakened the dependence between the bands. When the low bands contain one talker and the high bands another, the variances can follow both, and little pulls them into one order.
#
# The training gave it little reason to do better. We drew the leak afresh for every band, so a whole block of swapped bands was rare among the examples. And it sees one frame at a time, so it cannot notice that two blocks keep different rhythms. We trained it to estimate powers, and then asked it to find the order as well.

# %% [markdown]
# ## The cure: a warm start
#
# [Lesson 10b](10b_blank_cell.ipynb) found the same fault in the mixture model: *a rich prior needs a good start*. If that is the cause here, the learnt prior should do well when the bins are in order to begin with. So we give `gauss` the first 15 of the 30 iterations, and the network the other 15.


# %%
def warm(prior):
    """A method for `iva.compare`: a function from the mixture to the outputs."""

    def separate(mixture, fs):
        X = stft.forward(mixture)
        W = iva.fit(X, "gauss", n_iter=15).W
        W = iva.fit(X, prior, n_iter=15, start=W).W
        return stft.inverse(demix(minimal_distortion(W), X), mixture.shape[1])

    return separate


# %% [markdown]
# We test it with the same five networks, on the same ten scenes, and against the same runs of `gauss`.
#
# **Predict.** Will the warm start only bring the learnt prior level with `gauss`, or put it ahead? What will happen to the width of the interval?

# %% tags=["warm"]
warm_leads = []
for held_out, (learnt, scenes) in folds.items():
    table = iva.compare({"warm": warm(learnt)}, scenes, jobs=1, progress=False)
    warm_leads.append(table.sdr["warm"] - tables[held_out].sdr["gauss"])

by_start = {"gauss, from W = I": leads["gauss"], "gauss, with a warm start": np.array(warm_leads)}
hidden(lead.format(*interval(np.ravel(warm_leads))), lesson21.plot_leads(by_start, list(tables)))

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# It is ahead on all ten scenes, by about 2 dB on average. The large losses have gone, so the interval is half as wide, and lies above zero. The network had learnt something about speech after all: once `gauss` has found the order, its sharper weights remove more of the leak.
#
# </details>

# %% tags=["prose-check"]
# What the answer says about the warm start.
warm_mean, warm_low, warm_high = interval(np.ravel(warm_leads))
assert np.min(warm_leads) > 0 and abs(warm_mean - 2) < 0.7 and warm_low > 0
assert 0.35 < (warm_high - warm_low) / np.ptp(interval(leads["gauss"].ravel())) < 0.65

# %% [markdown]
# ### How little five voices can show
#
# Ten scenes are few, and with another seed one bad scene can stretch the interval across zero. More scenes would narrow it, but would leave three other faults.
#
# - **The scenes are not independent.** Each voice is in four of the ten, and the five networks share their training voices. The interval assumes independence, so it may be too narrow. However many rooms we simulate, we have still met only five talkers.
# - **The voices are synthetic, and all from one synthesiser.** They have no background noise, and very regular pauses. A held-out voice may be much more like the training voices than a person would be.
# - **We designed the method on these voices.** We tried several kinds of band and of leak before we settled on these, and chose the cure after seeing the failure. So the held-out voices are new to the network, but they were not new to us.

# %% [markdown]
# For a result that you mean to report, fix the design first, and then test it once on real talkers. `iva.random_scenes(100, speech="librispeech")` fetches 65 of them, as in lesson 13. None of them is among our five voices, so any network of this lesson may be tested on them.
#
# Try it: pass those scenes to `iva.compare` with the methods `"gauss"`, `LearntPrior(network)` and `warm(LearntPrior(network))`, and the same `options`, since our bands need frames of 128 ms. If you go on to train on some of the real talkers, keep those out of the scenes with the option `talkers`.

# %% [markdown]
# ## Summary
#
# - A network can supply the variances of a Gaussian prior. Ours is trained to estimate a clean talker's power from a leaky output, with the prior's own cost as its **loss**.
# - **Backpropagation** is the chain rule, taken from the loss backwards. Always check it against measured derivatives.
# - Test on talkers who were **held out** of the training, and rotate them if they are few.
# - The network does not minimise $J$, so the descent is lost. Refusing the variances that cost more brings it back, but does not promise a better separation.
# - A prior that follows each band closely weakens the dependence between the bands, and from $\mathbf{W} = \mathbf{I}$ it can end in a block permutation.
# - With a warm start from `gauss`, it led on all ten of our scenes. Five synthetic voices are too few to say by how much it would lead on real ones.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Rumelhart et al. (1986)](A6_bibliography.ipynb#Rumelhart-et-al.-(1986)) made backpropagation widely known, and chapter 5 of [Bishop (2006)](A6_bibliography.ipynb#Bishop-(2006)) derives it for any number of layers. Our loss differs from the Itakura–Saito divergence of [Févotte et al. (2009)](A6_bibliography.ipynb#Févotte-et-al.-(2009)) only by terms that the network cannot change. These three papers put much larger networks in the loop, each in a different way.
#
# - [Makishima et al. (2019)](A6_bibliography.ipynb#Makishima-et-al.-(2019)) let networks estimate the variances, between row updates. Their method, IDLMA, is the nearest to this lesson, so read it first. It has a network for each source, such as a voice and a bass, so it knows which source belongs in which output. Ours shares one network, and has to find the order blindly.
# - [Kameoka et al. (2019)](A6_bibliography.ipynb#Kameoka-et-al.-(2019)) train a network that *generates* the variances of speech from a code, which is a sequence of short latent vectors along the recording, together with a label for the talker. Their method is known as MVAE. While separating, they adjust both to lower the cost, and so keep the descent.
# - [Scheibler and Togami (2021)](A6_bibliography.ipynb#Scheibler-and-Togami-(2021)) backpropagate through several iterations of the loop itself. Their network is trained on the quality of the separation, which is the task that matters, and needs no imitation of the leak.

# %% [markdown]
# ## Exercises
#
# ### Exercise 21.1 · Another nonlinear function
#
# Many networks use $h = \max(a, 0)$ in place of the tanh. It is called the rectifier, or ReLU. Make that change, keep the loss, and return the gradient of the mean loss with respect to $\mathbf{M}$. Write the forward pass inside your function too.
#
# `M` is (H, C), `b` is (H, 1), `N` is (C, H) and `d` is (C, 1). The inputs `u` and the targets `r` are (C, T), with an example in each column. No $a$ is exactly zero.


# %% nbgrader={"grade": false, "grade_id": "21_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_slopes(M, b, N, d, u, r):
    """Return the gradient of the mean loss with respect to M, (H, C)."""
    ### BEGIN SOLUTION
    a = M @ u + b
    z = N @ np.maximum(a, 0) + d
    grad_z = (1 - r * np.exp(-z)) / u.shape[1]
    grad_a = (N.T @ grad_z) * (a > 0)
    return grad_a @ u.T
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "21_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("21.1", my_slopes)

# %% [markdown]
# ### Exercise 21.2 · Fit the gain, and learn only the spectrum
#
# Our variance was $v_{ft} = \sigma_t e^{z_{ft}}$, where $z_{ft}$ is the network's answer for the band of bin $f$. Replace the mean power $\sigma_t$ by a frame gain $\rho_t$, and choose the gain that minimises the frame's cost, $\sum_f (\log v_{ft} + P_{ft}/v_{ft})$.
#
# `power` and `z` are both (F, T). Return the variances. Does this bring the descent back?


# %% nbgrader={"grade": false, "grade_id": "21_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_variances(power, z):
    """Return the variances with the best gain in each frame, (F, T)."""
    ### BEGIN SOLUTION
    rho = np.mean(power * np.exp(-z), axis=0)
    return rho * np.exp(z)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "21_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("21.2", my_variances)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# No. The gain is the best for the new $z$, but the old $z$ with its own gain may have cost less.
#
# </details>

# %% [markdown]
# ### Exercise 21.3 · Does the result hang on one voice?
#
# With few talkers, it is worth asking what we would have found without one of them. `leads`, (n,), has one method's lead on each of $n$ scenes. `pairs`, (n, 2), has the two talkers of each scene, as whole numbers from 0 to `n_talkers - 1`. For each talker, return the mean lead over the scenes in which that talker does *not* take part. There is always such a scene.
#
# Then try it on `leads["gauss"].ravel()`, whose pairs are `np.repeat([[0, 1], [1, 2], [2, 3], [3, 4], [4, 0]], 2, axis=0)`.


# %% nbgrader={"grade": false, "grade_id": "21_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_leads_without(leads, pairs, n_talkers):
    """Return the mean lead without each talker, (n_talkers,)."""
    ### BEGIN SOLUTION
    is_absent = [np.all(pairs != talker, axis=1) for talker in range(n_talkers)]
    return np.array([leads[chosen].mean() for chosen in is_absent])
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "21_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("21.3", my_leads_without)

# %% [markdown]
# ### Exercise 21.4 · A network that keeps the descent (transfer)
#
# Let a network take the $F$ powers of a frame, and return its contrast function:
#
# $$G = \sum_j n_j \log a_j, \qquad a_j = \sum_f M_{jf} P_f + b_j .$$
#
# All the parameters are positive, and stay fixed while we separate. In lesson 11, the weight $\varphi_f$ was the derivative of $G$ with respect to the power $P_f$. Find it by backpropagation, going back to the network's *input* this time.
#
# `M` is (H, F), `b` and `n` are (H,), and `power` is (F, T). Return the weights of every frame. Why can the row update never raise the cost with these weights?


# %% nbgrader={"grade": false, "grade_id": "21_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_network_weights(M, b, n, power):
    """Return the weights, (F, T)."""
    ### BEGIN SOLUTION
    a = M @ power + b[:, None]  # (H, T)
    grad_a = n[:, None] / a
    return M.T @ grad_a
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "21_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("21.4", my_network_weights)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Each $a_j$ is linear in the powers, the logarithm is concave, and every $n_j$ is positive. So $G$ is concave, and its tangent is a bound, as lesson 11 requires. The hard part is now the training. To be a likelihood, $e^{-G}$ needs a normaliser, which depends on the parameters and has no simple formula.
#
# </details>
