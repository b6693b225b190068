"""Lenia in plain NumPy, with an FFT and 32 bits.

usage: lenia.py START.csv GENERATIONS

It prints the CPU seconds of the generations alone, and the mass.
"""

import sys
import time

import numpy as np

RADIUS, MU, SIGMA, STEP = 13, 0.15, 0.015, 0.1


def main() -> None:
    a = np.loadtxt(sys.argv[1], delimiter=",", dtype=np.float32)
    dy, dx = (np.fft.fftfreq(side, 1 / side) for side in a.shape)
    r = np.hypot(dy[:, None], dx[None, :]) / RADIUS
    ring = (r > 0) & (r < 1)
    weights = np.zeros(a.shape, dtype=np.float32)
    weights[ring] = np.exp(4 - 1 / (r[ring] * (1 - r[ring])))
    kernel = np.fft.rfft2(weights / weights.sum())

    start = time.process_time()
    for _ in range(int(sys.argv[2])):
        mean = np.fft.irfft2(np.fft.rfft2(a) * kernel, a.shape)
        growth = 2 * np.exp(-((mean - MU) ** 2) / (2 * SIGMA**2)) - 1
        a = np.clip(a + STEP * growth, 0, 1)
    print(time.process_time() - start, a.sum())


if __name__ == "__main__":
    main()
