"""Installs conda-forge's micromamba into the folder given. Needs py-rattler."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def fetch(prefix: str) -> None:
    machine = VirtualPackage.detect()
    records = await solve(["conda-forge"], ["micromamba"], virtual_packages=machine)
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1]))
