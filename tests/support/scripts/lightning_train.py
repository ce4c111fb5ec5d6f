"""A Lightning script that knows nothing of tasks. Its arguments are further ones of the Trainer, as NAME=NUMBER."""

import sys

import lightning
import torch


class Line(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(1, 1)

    def training_step(self, batch, _):
        return (self.layer(batch) - 2 * batch).square().mean()

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)


options = {name: int(value) for name, value in (word.split("=") for word in sys.argv[1:])}
trainer = lightning.Trainer(max_epochs=1, logger=False, enable_checkpointing=False, enable_progress_bar=False,
                            **options)
model = Line()
trainer.fit(model, torch.utils.data.DataLoader(torch.rand(16, 1)))
print(f"one of {trainer.world_size} has {model.layer.weight.item():.5f}\n", end="")
