"""Reads Fashion-MNIST, by Han Xiao, Kashif Rasul and Roland Vollgraf at Zalando Research (MIT licence)."""

import gzip
import os
import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Labels = NDArray[np.uint8]

CLASSES = 10
PIXELS = 28 * 28
FOLDER = Path(os.environ.get("TRAINYARD_DATA_FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))


def read_idx(path: Path) -> NDArray[np.uint8]:
    """Reads an IDX file: two zero bytes, a type, a count of dimensions, their sizes, then the data."""
    raw = gzip.decompress(path.read_bytes())
    dimensions = raw[3]
    shape = struct.unpack_from(f">{dimensions}I", raw, 4)
    return np.frombuffer(raw, np.uint8, offset=4 + 4 * dimensions).reshape(shape)


def shard_of(count: int, epoch: int, rank: int, ranks: int) -> NDArray[np.int64]:
    """The examples of one rank in one epoch, in their order. All ranks get as many, and no two the same."""
    return np.random.default_rng(epoch).permutation(count)[:count - count % ranks][rank::ranks]


def load(split: str, folder: Path = FOLDER) -> tuple[Floats, Labels]:
    """Gives a row of centred pixels for each image of the split, which is "train" or "t10k"."""
    images = read_idx(folder / f"{split}-images-idx3-ubyte.gz").reshape(-1, PIXELS).astype(np.float32)
    images /= 255
    images -= 0.286  # the mean of the training images
    return images, read_idx(folder / f"{split}-labels-idx1-ubyte.gz")
