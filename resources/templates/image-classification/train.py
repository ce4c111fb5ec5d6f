"""Fine-tunes an image classifier.

The data is a folder for each class, or a table with the columns `image` and `label`. In a table, an image is a path
from the table's folder, the bytes of an image file, or an array of pixels. The base model is one of torchvision's, by
name or as a file of weights, or a Hugging Face model, by name or as a folder.
"""

import importlib.util
import io
import re
from pathlib import Path
from typing import Any, Optional

import numpy as np
import torch
from PIL import Image
from torchvision import models, transforms

from job import OUTPUT, latest_checkpoint
from records import files_below, read_records
from training import Task, Trainer, classification_figures, option_parser, split, usual_workers

IMAGE_ENDINGS = {".bmp", ".gif", ".jpeg", ".jpg", ".png", ".ppm", ".tif", ".tiff", ".webp"}


def read_examples(data: Path, data_format: Optional[str]) -> list[tuple[Any, str]]:
    files = files_below(data)
    examples = []
    for record in read_records(files, ["image", "label"], data_format):
        image = record["image"]
        if isinstance(image, dict):  # as Hugging Face's data sets keep it
            image = image.get("bytes") or image["path"]
        if isinstance(image, str):
            image = record[".folder"] / image.strip().replace("\\", "/")
        examples.append((image, str(record["label"]).strip()))
    if examples:
        return examples

    # The classes are at the first level at which the folders differ, apart from a split into train and test.
    images = [file for file in files if file.suffix.lower() in IMAGE_ENDINGS]
    splits = {"train", "training", "val", "valid", "validation", "test"}
    places = [[part for part in file.parent.relative_to(data).parts if part.lower() not in splits] for file in images]
    for level in range(max(map(len, places), default=0)):
        labelled = [(file, place[level]) for file, place in zip(images, places) if len(place) > level]
        if len({label for _, label in labelled}) > 1:
            return labelled
    raise SystemExit(f"{data} has neither a folder of images for each class nor a table with image and label.")


def open_image(source: Any) -> Any:
    if isinstance(source, (Path, bytes)):
        return Image.open(io.BytesIO(source) if isinstance(source, bytes) else source).convert("RGB")
    pixels = np.squeeze(np.asarray(source))
    if pixels.ndim == 3 and pixels.shape[0] == 3:
        pixels = pixels.transpose(1, 2, 0)
    is_fraction = pixels.dtype.kind == "f" and pixels.max() <= 1
    return Image.fromarray((pixels * 255 if is_fraction else pixels).astype(np.uint8)).convert("RGB")


def architecture_in(name: str) -> str:
    """ResNet-50, and resnet50-11ad3fa6.pth, are resnet50."""
    bare = re.sub("[-_ ]", "", name.lower())
    known = [known for known in models.list_models(models) if bare.startswith(known.replace("_", ""))]
    if not known:
        raise SystemExit(f"“{name}” is neither a model of torchvision, such as resnet50, nor a file named after one.")
    return str(max(known, key=len))


def pretrained_weights(architecture: str) -> Any:
    """Hugging Face has torchvision's first ResNet weights too, so its cache and its mirrors can serve them."""
    has_hub = importlib.util.find_spec("huggingface_hub") and importlib.util.find_spec("safetensors")
    try:
        if has_hub and re.fullmatch(r"resnet(18|34|50|101|152)", architecture):
            from huggingface_hub import hf_hub_download
            from safetensors.torch import load_file

            return load_file(hf_hub_download(f"timm/{architecture}.tv_in1k", "model.safetensors"))
        return models.get_model_weights(architecture).DEFAULT.get_state_dict(progress=True)
    except OSError as error:
        raise SystemExit(f"The weights of {architecture} could not be downloaded ({error}). "
                         "Give a file as the base model, or turn pretrained off.") from error


def load_hub_model(name: str, names: list[str], is_pretrained: bool) -> Any:
    import transformers

    config = transformers.AutoConfig.from_pretrained(name)
    config.num_labels = len(names)
    config.id2label = dict(enumerate(names))
    config.label2id = {label: number for number, label in enumerate(names)}
    kind = transformers.AutoModelForImageClassification
    if not is_pretrained:
        return kind.from_config(config)
    return kind.from_pretrained(name, config=config, ignore_mismatched_sizes=True)


def image_processor_of(name: str) -> Any:
    """It says how the model's images are normalised. A folder may have none."""
    import transformers

    try:
        return transformers.AutoImageProcessor.from_pretrained(name)
    except OSError:
        return None


def load_model(base: str, classes: int, is_pretrained: bool) -> tuple[Any, str]:
    path = Path(base)
    weights = torch.load(path, map_location="cpu", weights_only=True) if path.is_file() else {}
    architecture = weights.get("architecture") or architecture_in(path.name)
    if not weights and is_pretrained:
        weights = pretrained_weights(architecture)
    model = models.get_model(architecture, num_classes=classes)
    own = model.state_dict()
    # The last layer fits only if the number of classes is the same.
    fitting = {name: value for name, value in weights.get("weights", weights).items()
               if name in own and value.shape == own[name].shape}
    if weights and len(fitting) < len(own) / 2:
        raise SystemExit(f"The weights in {base} are not those of {architecture}.")
    model.load_state_dict(fitting, strict=False)
    return model, architecture


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--num-classes", type=int)
    parser.add_argument("--image-size", type=int, default=224)
    parser.add_argument("--pretrained", choices=["true", "false"], default="true")
    options = parser.parse_args()
    torch.manual_seed(0)

    examples = read_examples(Path(options.data), options.data_format)
    names = sorted({label for _, label in examples}, key=lambda name: name.zfill(20) if name.isdigit() else name)
    if len(names) > (options.num_classes or len(names)):
        raise SystemExit(f"The data has {len(names)} classes, and num-classes is {options.num_classes}.")
    print(f"{len(examples):,} images in {len(names)} classes")
    needs_weights = options.pretrained == "true" and not latest_checkpoint()[0]
    base = options.base_model or "resnet50"
    classes = options.num_classes or len(names)
    mean, deviation = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
    processor: Any = None
    if Path(base, "config.json").is_file() or (re.fullmatch(r"[\w.-]+/[\w.-]+", base) and not Path(base).exists()):
        all_names = names + [f"class {number}" for number in range(len(names), classes)]
        model, architecture = load_hub_model(base, all_names, options.pretrained == "true"), base
        processor = image_processor_of(base)
        mean, deviation = getattr(processor, "image_mean", mean), getattr(processor, "image_std", deviation)
    else:
        model, architecture = load_model(base, classes, needs_weights)

    size = options.image_size
    as_tensor = [transforms.ToTensor(), transforms.Normalize(mean, deviation)]
    changes = [transforms.RandomResizedCrop(size, (0.6, 1)), transforms.RandomHorizontalFlip()]
    varied = transforms.Compose(changes + as_tensor)
    plain = transforms.Compose([transforms.Resize(size), transforms.CenterCrop(size), *as_tensor])
    numbers = {name: number for number, name in enumerate(names)}

    def collate(chosen: list[tuple[Any, str]], is_training: bool) -> dict[str, Any]:
        images = [(varied if is_training else plain)(open_image(source)) for source, _ in chosen]
        return {"images": torch.stack(images), "labels": torch.tensor([numbers[label] for _, label in chosen])}

    def measure(batch: dict[str, Any]) -> dict[str, Any]:
        scores = model(batch["images"])
        return classification_figures(getattr(scores, "logits", scores), batch["labels"])

    last_layer = list(dict(model.named_parameters()))[-1].rpartition(".")[0] + "."

    def rate_share(weight: str) -> float:
        """The full rate would wash out what the pretrained layers know. The last layer is new."""
        if options.pretrained == "false":
            return 1.0
        return 5.0 if weight.startswith(last_layer) else 0.2

    parts = split(examples, options.validation_split)
    training = Task(model, *parts, collate, measure, usual_workers(), rate_share=rate_share)
    if not Trainer(training, options).fit():
        return
    torch.save({"architecture": architecture, "classes": names, "weights": model.state_dict()}, OUTPUT / "model.pt")
    for part in (model, processor):
        if hasattr(part, "save_pretrained"):
            part.save_pretrained(OUTPUT / "model")
    print(f"Saved {OUTPUT / 'model.pt'}")


if __name__ == "__main__":
    main()
