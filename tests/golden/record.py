"""Records calls on the real PyTorch or TensorFlow: one pair of data files for each module in cases/<reference>/."""

import argparse
import importlib
import os
import zlib
from pathlib import Path

from cases.case import Case
from cases.draw import Draw
from data_file import write_data_file

HERE = Path(__file__).parent
FOLDERS = {"torch": "pytorch", "tensorflow": "tensorflow"}


def cases_of(package: str, name: str, arguments: argparse.Namespace) -> list[Case]:
    module = importlib.import_module(f"{package}.{name}")
    # A stream for each module and round, so that a new case leaves the others' data as it was.
    stream = [arguments.seed, zlib.crc32(name.encode())]
    cases = [] if arguments.rounds else list(module.named(Draw(stream)))
    for index in range(arguments.rounds or module.ROUNDS):
        for case in module.random(Draw([*stream, index + 1], arguments.scale, index)):
            case.name += f"-{index}"
            cases.append(case)
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", choices=FOLDERS)
    parser.add_argument("modules", nargs="*", help="only these modules")
    parser.add_argument("--out", type=Path, default=HERE / "data")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the sizes of random tensors")
    parser.add_argument("--rounds", type=int, help="this many random rounds of each module, and no named cases")
    arguments = parser.parse_args()

    # The same data on any processor that has AVX2 or more.
    os.environ.update(ATEN_CPU_CAPABILITY="avx2", ONEDNN_MAX_CPU_ISA="AVX2", MKL_ENABLE_INSTRUCTIONS="AVX2")
    folder = FOLDERS[arguments.reference]
    package = f"cases.{folder}"
    for path in sorted((HERE / "cases" / folder).glob("[!_]*.py")):
        if arguments.modules and path.stem not in arguments.modules:
            continue
        cases = cases_of(package, path.stem, arguments)
        write_data_file(arguments.out / path.stem, importlib.import_module(package).SOURCE, cases)
        print(f"{path.stem}: {len(cases)} cases")


if __name__ == "__main__":
    main()
