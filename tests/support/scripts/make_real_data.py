"""Writes small data sets of real pictures and real text into this folder, in the formats of the built-in trainings.

The pictures are Fashion-MNIST's, by Zalando Research. The text is the documentation of Python's own functions.
"""

import gzip
import importlib
import inspect
import json
import random
from pathlib import Path

import numpy as np
from PIL import Image

FASHION = Path("/usr/share/datasets/fashion-mnist")
NAMES = "shirt trouser pullover dress coat sandal blouse sneaker bag boot".split()
pictures = np.frombuffer(gzip.decompress((FASHION / "t10k-images-idx3-ubyte.gz").read_bytes()), np.uint8, offset=16)
pictures = pictures.reshape(-1, 28, 28)
labels = gzip.decompress((FASHION / "t10k-labels-idx1-ubyte.gz").read_bytes())[8:]
luck = random.Random(0)

for number in range(600):
    path = Path("clothes", NAMES[labels[number]], f"{number}.png")
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pictures[number]).save(path)

KINDS = (1, 7, 8)
things = iter([number for number, label in enumerate(labels) if label in KINDS])
for part, count in (("train2017", 96), ("val2017", 16)):
    coco = {"images": [], "annotations": [], "categories": [{"id": kind, "name": NAMES[kind]} for kind in KINDS]}
    Path("coco", part).mkdir(parents=True)
    for number in range(count):
        scene = Image.new("L", (160, 120))
        for half in (0, 80):
            thing, size = next(things), luck.randrange(50, 78)
            picture = Image.fromarray(pictures[thing]).resize((size, size), Image.Resampling.BICUBIC)
            x, y = half + luck.randrange(80 - size), luck.randrange(120 - size)
            scene.paste(picture, (x, y))
            left, top, right, bottom = picture.point(lambda value: 255 * (value > 20)).getbbox()
            coco["annotations"].append({"id": thing, "image_id": number, "category_id": labels[thing],
                                        "bbox": [x + left, y + top, right - left, bottom - top]})
        scene.save(f"coco/{part}/{number}.jpg")
        coco["images"].append({"id": number, "file_name": f"{number}.jpg"})
    Path("coco/annotations").mkdir(exist_ok=True)
    Path(f"coco/annotations/instances_{part}.json").write_text(json.dumps(coco))

records = [
    {"instruction": "Say what this Python function does.", "input": f"{module}.{name}",
     "output": inspect.getdoc(function).splitlines()[0]}
    for module in ("math", "operator", "cmath")
    for name, function in inspect.getmembers(importlib.import_module(module), inspect.isbuiltin)
    if not name.startswith("_")
]
Path("functions.json").write_text(json.dumps(luck.sample(records, 80)))
