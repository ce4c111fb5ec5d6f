"""An example entry point: a small PyTorch network on Fashion-MNIST. Replace it with your own."""

from typing import Any

import torch

from fashion import CLASSES, PIXELS, load
from job import OUTPUT
from training import Task, Trainer, classification_figures, option_parser, split


def main() -> None:
    parser = option_parser(__doc__)
    parser.set_defaults(epochs=3, batch_size=128)
    options = parser.parse_args()
    torch.manual_seed(0)

    images, labels = (torch.tensor(array) for array in load("train"))
    model = torch.nn.Sequential(torch.nn.Linear(PIXELS, 128), torch.nn.ReLU(), torch.nn.Linear(128, CLASSES))

    def collate(rows: list[int], _: bool) -> dict[str, Any]:
        return {"images": images[rows], "labels": labels[rows].long()}

    def measure(batch: dict[str, Any]) -> dict[str, Any]:
        return classification_figures(model(batch["images"]), batch["labels"])

    training = Task(model, *split(range(len(labels)), options.validation_split), collate, measure)
    if not Trainer(training, options).fit():
        return
    torch.save(model.state_dict(), OUTPUT / "model.pt")
    print(f"Saved {OUTPUT / 'model.pt'}")


if __name__ == "__main__":
    main()
