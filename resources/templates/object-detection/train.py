"""Fine-tunes a Hugging Face detector, such as DETR, and reports COCO's mAP.

The data is a folder with images and one or more annotation files in COCO's format. If the path of one says `val`, that
is the validation set, and one whose path says `test` is left out. Otherwise the images are split.
"""

import contextlib
import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from torchvision.ops import box_convert
from torchvision.transforms.functional import normalize, to_tensor

import ranks
from job import OUTPUT
from records import files_below, read_json
from training import Task, Trainer, option_parser, split, usual_workers


@dataclass
class Example:
    number: int
    path: Path
    # As left, top, width and height, in pixels.
    boxes: list[list[float]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    crowds: list[bool] = field(default_factory=list)


def read_annotations(file: Path, coco: dict[str, Any], by_name: dict[str, list[Path]], first: int) -> list[Example]:
    def find(name: str) -> Path:
        wanted = name.replace("\\", "/")
        paths = by_name.get(Path(wanted).name, [])
        if not paths:
            raise SystemExit(f"{file} names the image {name}, which is not in the data.")
        # Of several, the one beside the file, or else the one in a folder that its name has, as in `train2017`.
        return max(paths, key=lambda path: (path == file.parent / wanted, path.as_posix().endswith("/" + wanted),
                                            any(part in file.stem for part in path.parent.parts[-2:])))

    names = {category["id"]: str(category["name"]) for category in coco["categories"]}
    examples = {image["id"]: Example(first + n, find(image["file_name"])) for n, image in enumerate(coco["images"])}
    for number, note in enumerate(coco["annotations"], 1):
        box = [float(value) for value in note.get("bbox", [])]
        if note.get("image_id") not in examples or note.get("category_id") not in names or len(box) != 4:
            raise SystemExit(f"{file}: annotation {number} needs a bbox, and an image_id and a category_id that exist.")
        if min(box[2:]) > 0:
            example = examples[note["image_id"]]
            example.boxes.append(box)
            example.labels.append(names[note["category_id"]])
            example.crowds.append(bool(note.get("iscrowd")))
    return list(examples.values())


def read_examples(data: Path, share: float) -> tuple[list[Example], list[Example]]:
    files = files_below(data)
    by_name: dict[str, list[Path]] = {}
    for file in files:
        by_name.setdefault(file.name, []).append(file)
    train: list[Example] = []
    validation: list[Example] = []
    for file in files:
        words = set(re.findall("[a-z]+", file.relative_to(data).as_posix().lower()))
        if file.suffix.lower() != ".json" or words & {"test", "captions", "keypoints"}:
            continue
        coco: dict[str, Any] = next(iter(read_json(file)), {})
        if coco.keys() >= {"images", "annotations", "categories"}:
            part = validation if words & {"val", "valid", "validation"} else train
            part += read_annotations(file, coco, by_name, len(train) + len(validation))
    if not any(example.boxes for example in train + validation):
        raise SystemExit(f"{data} has no JSON file in COCO's format, with images, annotations and categories.")
    return (train, validation) if train and validation else split(train + validation, share)


def mean_average_precision(examples: list[Example], found: list[dict[str, Any]], names: list[str]) -> dict[str, float]:
    notes = [
        {"image_id": one.number, "bbox": box, "area": box[2] * box[3], "category_id": names.index(label),
         "iscrowd": crowd}
        for one in examples for box, label, crowd in zip(one.boxes, one.labels, one.crowds)
    ]
    if not notes or not found:
        return {}
    truth = COCO()
    truth.dataset = {"info": {}, "images": [{"id": example.number} for example in examples],
                     "categories": [{"id": number} for number in range(len(names))],
                     "annotations": [note | {"id": number} for number, note in enumerate(notes, 1)]}
    with contextlib.redirect_stdout(io.StringIO()):
        truth.createIndex()
        evaluation = COCOeval(truth, truth.loadRes(found), "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    return {"mAP": float(evaluation.stats[0]), "mAP50": float(evaluation.stats[1])}


class Detector:
    def __init__(self, base: str, names: list[str], size: int) -> None:
        self.names = names
        self.size = size
        self.found: dict[int, list[dict[str, Any]]] = {}
        try:
            self.processor = transformers.AutoImageProcessor.from_pretrained(base)
            self.model = transformers.AutoModelForObjectDetection.from_pretrained(
                base, id2label=dict(enumerate(names)), label2id={name: number for number, name in enumerate(names)},
                ignore_mismatched_sizes=True)
        except OSError as error:
            raise SystemExit(f"The model {base} could not be loaded. " + " ".join(str(error).split())) from error
        # So that the saved processor prepares an image as the training did.
        self.processor.size = {"max_height": size, "max_width": size}

    def prepare(self, example: Example, is_training: bool) -> tuple[Any, dict[str, Any], tuple[int, int]]:
        image = Image.open(example.path).convert("RGB")
        width, height = image.size
        scale = self.size / max(width, height)
        scaled = (max(1, round(width * scale)), max(1, round(height * scale)))
        pixels = to_tensor(image.resize(scaled, Image.Resampling.BILINEAR))
        if getattr(self.processor, "do_normalize", True):
            pixels = normalize(pixels, self.processor.image_mean, self.processor.image_std)
        single = [number for number, is_crowd in enumerate(example.crowds) if not is_crowd]
        boxes = box_convert(torch.tensor(example.boxes).reshape(-1, 4)[single], "xywh", "cxcywh")
        boxes /= torch.tensor([width, height, width, height])
        if is_training and torch.rand(()) < 0.5:
            pixels = pixels.flip(-1)
            boxes[:, 0] = 1 - boxes[:, 0]
        labels = torch.tensor([self.names.index(example.labels[number]) for number in single], dtype=torch.long)
        return pixels, {"boxes": boxes, "class_labels": labels}, (height, width)

    def collate(self, chosen: list[Example], is_training: bool) -> dict[str, Any]:
        images, labels, sizes = zip(*(self.prepare(example, is_training) for example in chosen))
        pixels = torch.zeros(len(images), 3, *(max(image.shape[axis] for image in images) for axis in (1, 2)))
        mask = torch.zeros(pixels[:, 0].shape, dtype=torch.long)
        for number, image in enumerate(images):
            pixels[number, :, :image.shape[1], :image.shape[2]] = image
            mask[number, :image.shape[1], :image.shape[2]] = 1
        inputs = {"pixel_values": pixels, "pixel_mask": mask, "labels": list(labels)}
        return {"inputs": inputs, "sizes": sizes, "numbers": [example.number for example in chosen]}

    def measure(self, batch: dict[str, Any]) -> dict[str, Any]:
        answer = self.model(**batch["inputs"])
        if not self.model.training:
            answer.logits, answer.pred_boxes = answer.logits.float(), answer.pred_boxes.float()
            results = self.processor.post_process_object_detection(answer, 0.0, list(batch["sizes"]))
            for number, result in zip(batch["numbers"], results):
                boxes = box_convert(result["boxes"], "xyxy", "xywh").tolist()
                self.found[number] = [
                    {"image_id": number, "bbox": box, "category_id": label, "score": score}
                    for box, label, score in zip(boxes, result["labels"].tolist(), result["scores"].tolist())
                ]
        return {"loss": answer.loss}

    def summarize(self, validation: list[Example]) -> dict[str, float]:
        by_image = {number: boxes for part in ranks.from_all(self.found) for number, boxes in part.items()}
        self.found = {}
        return mean_average_precision(validation, [box for boxes in by_image.values() for box in boxes], self.names)


def rate_share(weight: str) -> float:
    """The backbone already sees well, and the layer that names the classes is new."""
    if "backbone" in weight:
        return 0.1
    return 10.0 if "class" in weight else 1.0


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--image-size", type=int, default=640)
    parser.set_defaults(learning_rate=1e-4, batch_size=8, micro_batch_size=4)
    options = parser.parse_args()
    torch.manual_seed(0)

    train, validation = read_examples(Path(options.data), options.validation_split)
    names = sorted({label for example in train + validation for label in example.labels})
    print(f"{len(train) + len(validation):,} images, with boxes of {len(names)} classes")
    detector = Detector(options.base_model or "facebook/detr-resnet-50", names, options.image_size)
    task = Task(detector.model, train, validation, detector.collate, detector.measure, usual_workers(),
                lambda: detector.summarize(validation), rate_share=rate_share)
    if not Trainer(task, options).fit():
        return
    for part in (detector.model, detector.processor):
        part.save_pretrained(OUTPUT / "model")
    print(f"Saved {OUTPUT / 'model'}")


if __name__ == "__main__":
    main()
