"""Times SPEI-6 on simulated series, here and with climate_indices, each in a process of its own.

Both get rain and PET as arrays, and fit the log-logistic distribution to the whole record.
"""

import argparse
import logging
import resource
import subprocess
import sys
import time

import numpy as np

SCALE, FIRST_YEAR, YEARS = 6, 1901, 120


def ours(rain, pet):
    from aridcast.indices.standardise import fit_parameters, running_sums, standardise

    started = time.perf_counter()
    sums = running_sums(rain - pet, SCALE)
    return standardise(sums, 12 * FIRST_YEAR, fit_parameters(sums, 12 * FIRST_YEAR)), started


def theirs(rain, pet, *, as_block):
    from climate_indices import compute, indices

    logging.disable()
    years = (FIRST_YEAR, FIRST_YEAR, FIRST_YEAR + YEARS - 1)
    options = (SCALE, indices.Distribution.loglogistic, compute.Periodicity.monthly, *years)
    if as_block:
        rain, pet = (np.ascontiguousarray(values.T[..., None]) for values in (rain, pet))
        started = time.perf_counter()
        return indices.spei(rain, pet, *options, spatial_time_major=True)[..., 0].T, started
    started = time.perf_counter()
    return np.array([indices.spei(*own, *options) for own in zip(rain, pet, strict=True)]), started


WAYS = {
    "aridcast": ours,
    "climate_indices, one block": lambda *weather: theirs(*weather, as_block=True),
    "climate_indices, by series": lambda *weather: theirs(*weather, as_block=False),
}


def measure(way, count):
    random, shape = np.random.RandomState(0), (count, 12 * YEARS)
    cycle = 1.2 + np.sin(2 * np.pi * np.arange(shape[1]) / 12)
    rain, pet = random.gamma(2, 15, shape) * cycle, random.gamma(30, 2, shape) * cycle[::-1]
    index, started = WAYS[way](rain, pet)
    seconds = time.perf_counter() - started
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(seconds, gigabytes, np.nanmean(np.abs(index[:100])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers_python", help="an interpreter that has climate_indices")
    parser.add_argument("--series", type=int, default=10_000)
    parser.add_argument("--way", choices=WAYS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.way:
        measure(options.way, options.series)
        return

    times = []
    for way in WAYS:
        python = sys.executable if way == "aridcast" else options.peers_python
        command = [python, __file__, python, f"--series={options.series}", f"--way={way}"]
        seconds, memory, size = map(float, subprocess.check_output(command).split()[-3:])
        times.append(seconds)
        ratio = seconds / times[0]
        print(f"{way:28}{seconds:7.2f} s {ratio:6.1f}× {memory:5.2f} GB  mean |SPEI| {size:.6f}")


if __name__ == "__main__":
    main()
