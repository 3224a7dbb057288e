"""Fields as sums of waves: split step and exponential time differencing."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy import fft
from scipy.linalg import expm

from .frame import Array
from .functions import stacked
from .refining import Grid


class Waves:
    """Fourier, sine or cosine series along each axis. A sine series leaves out the ends, where it is zero."""

    def __init__(self, grid: Grid, bases: list) -> None:
        self.bases, self.is_complex = bases, grid.problem.is_complex
        self.inner: Any = (..., *(slice(1, -1) if basis == "sine" else slice(None) for basis in bases))
        numbers = [
            2 * np.pi * fft.fftfreq(len(line), step)
            if basis == "fourier"
            else (np.pi / (line[-1] - line[0]) * np.arange(len(line)))[part]
            for basis, line, step, part in zip(bases, grid.lines, grid.steps, self.inner[1:], strict=True)
        ]
        self.numbers = np.meshgrid(*numbers, indexing="ij", sparse=True)
        self.shape = grid.depth.shape

    def forward(self, values: Array) -> Array:
        values = values[self.inner]
        for axis, basis in enumerate(self.bases, -len(self.bases)):
            values = (
                fft.fft(values, axis=axis)
                if basis == "fourier"
                else (fft.dst if basis == "sine" else fft.dct)(values, 1, axis=axis)
            )
        return values

    def backward(self, values: Array) -> Array:
        for axis, basis in enumerate(self.bases, -len(self.bases)):
            values = (
                fft.ifft(values, axis=axis)
                if basis == "fourier"
                else (fft.idst if basis == "sine" else fft.idct)(values, 1, axis=axis)
            )
        whole = np.zeros(values.shape[: -len(self.shape)] + self.shape, complex if self.is_complex else float)
        whole[self.inner] = values if self.is_complex else values.real
        return whole

    def factor(self, orders: tuple) -> Array:
        """What a derivative multiplies each wave by."""
        factor: Array = 1.0
        for number, order in zip(self.numbers, orders, strict=True):
            factor = factor * number**order * (1j**order if order % 2 else (-1) ** (order // 2))
        return factor


def exact_solver(bases: list) -> Callable:
    def solve(grid: Grid, times: Array, tolerance: float, margin: float) -> Array:
        """Each wave's amplitudes obey a small linear system, whose exponential takes them from frame to frame."""
        waves, columns = Waves(grid, bases), []
        grid.spend(len(times) + 100 * (len(grid.start) > 1))
        for unit in np.eye(len(grid.start)):
            rates = grid.problem.rates(
                0, *grid.points, unit, [], lambda row, orders, u=unit: u[row] * waves.factor(orders)
            )
            columns.append(stacked(rates, sum(waves.numbers)))
        matrix = np.moveaxis(np.array(columns), (0, 1), (-1, -2)) * (times[1] - times[0])
        propagator = np.exp(matrix) if len(columns) == 1 else expm(matrix)
        spectra = [waves.forward(grid.start)]
        for _ in times[1:]:
            spectra.append(np.einsum("...ij,j...->i...", propagator, spectra[-1]))
        return waves.backward(np.stack(spectra, axis=1))

    return solve


def split_step(grid: Grid, waves: Waves, symbol: Array, rates: Callable, damping: Array) -> tuple[Callable, int]:
    """Strang splitting: half a step of dispersion, a whole one of the potential, and the other half."""

    def potential(time: float, state: Array) -> Array:
        state = np.where(abs(state) < 1e-150, 1e-150, state)
        return stacked(grid.problem.rates(time, *grid.points, state, grid.medium, lambda *_: 0), grid.depth) / state

    first, last = grid.problem.duration
    probes = [potential(first + share * (last - first), grid.start * share + share) for share in (0.0, 0.37, 0.81)]
    fixed = all(np.allclose(probe, probes[0], 1e-12, 0) for probe in probes)
    turns = np.allclose(np.real(probes), 0, 0, 1e-12 * np.max(np.abs(probes)))

    @cache
    def factors(step: float) -> tuple[Array, Array, Array]:
        return np.exp(symbol * step / 2), np.exp(symbol * step), np.exp((probes[0] - damping) * step)

    def advance(time: float, state: Array, step: float, count: int) -> Array:
        grid.spend(count * (1 if fixed else 2))
        half, whole, kick = factors(step)
        spectrum = waves.forward(state) * half
        for done in range(count):
            state = waves.backward(spectrum)
            if not fixed:
                middle = time + (done + 0.5) * step
                local = potential(middle, state)
                if not turns:  # gain or loss changes |state| within the step
                    local = potential(middle, state * np.exp((local - damping) * step / 2))
                kick = np.exp((local - damping) * step)
            spectrum = waves.forward(state * kick) * (whole if done < count - 1 else half)
        return waves.backward(spectrum)

    return advance, 2


def exponential_step(grid: Grid, waves: Waves, symbol: Array, rates: Callable, damping: Array) -> tuple[Callable, int]:
    """Cox and Matthews's ETDRK4, with its coefficients taken as means round a circle, after Kassam and Trefethen."""

    @cache
    def factors(step: float) -> list:
        values, where = np.unique(symbol * step, return_inverse=True)
        z = (
            values[:, None]
            + np.exp(2j * np.pi * (np.arange(16) + 0.5) / 16) * np.where(abs(values) < 0.5, 1, 0)[:, None]
        )
        grown = np.exp(z)
        parts = [(np.exp(z / 2) - 1) / z, (grown * (4 - 3 * z + z**2) - 4 - z) / z**3]
        parts += [(2 + z + grown * (z - 2)) / z**3, (grown * (4 - z) - 4 - 3 * z - z**2) / z**3]
        means = [step * part.mean(axis=1)[where].reshape(symbol.shape) for part in parts]
        return [np.exp(symbol * step / 2), *(mean if np.iscomplexobj(symbol) else mean.real for mean in means)]

    def rest(time: float, spectrum: Array) -> Array:
        state = waves.backward(spectrum)
        return waves.forward(rates(time, state, spectrum) - damping * (state - grid.start)) - symbol * spectrum

    def advance(time: float, state: Array, step: float, count: int) -> Array:
        grid.spend(count * 7)
        half, push, first, middle, last = factors(step)
        spectrum = waves.forward(state)
        for now in time + step * np.arange(count):
            at_start = rest(now, spectrum)
            early = half * spectrum + push * at_start
            at_early = rest(now + step / 2, early)
            at_late = rest(now + step / 2, half * spectrum + push * at_early)
            at_end = rest(now + step, half * early + push * (2 * at_late - at_start))
            spectrum = half**2 * spectrum + first * at_start + 2 * middle * (at_early + at_late) + last * at_end
        return waves.backward(spectrum)

    return advance, 4


def spectral_solver(stepper: Callable, linear: Callable, bases: list) -> Callable:
    def solve(grid: Grid, times: Array, tolerance: float, margin: float) -> Array:
        """Ten frames at a time, in steps that are halved until doubling them makes no difference."""
        waves = Waves(grid, bases)
        factor = cache(waves.factor)

        def rates(time: float, state: Array, spectrum: Array = None) -> Array:
            spectrum = waves.forward(state) if spectrum is None else spectrum

            def slope(row: int, orders: tuple) -> Array:
                return waves.backward(spectrum[row] * factor(orders))

            return stacked(grid.problem.rates(time, *grid.points, state, grid.medium, slope), grid.depth)

        symbol = stacked(linear(*waves.numbers), sum(waves.numbers))
        advance, order = stepper(grid, waves, symbol, rates, grid.sponge(rates, margin))
        states, count, gap = [waves.backward(waves.forward(grid.start))], 1, times[1] - times[0]
        size = np.zeros(len(grid.start))
        while len(states) < len(times):
            block, now, length = states[-1:], times[len(states) - 1], min(10, len(times) - len(states))
            for frame in range(length):
                block.append(advance(now + frame * gap, block[-1], gap / count, count))
            doubled = max(1, length * count // 2)
            rough = advance(now, block[0], length * gap / doubled, doubled)
            seen = np.maximum(size, np.reshape(block, (length + 1, len(size), -1)).std(axis=2).max(axis=0))
            floor = 1e-9 * abs(block[-1]).reshape(len(size), -1).max(axis=1) + 1e-13 * seen.max() + 1e-300
            miss = np.sqrt(np.mean(abs(rough - block[-1]).reshape(len(size), -1) ** 2, axis=1))
            excess = np.max(miss / (seen + floor)) / (2**order - 1) / (tolerance * length / len(times))
            if not excess <= 1 and tolerance < np.inf:
                count *= 2
                continue
            states, size = states + block[1:], seen
            count = max(1, count // 2) if excess < 0.2 / 2**order else count
        return np.stack(states, axis=1)

    return solve
