"""Lightning with its CSV logger, and its default bar and checkpoints. The first attempt fails in the third epoch."""

import argparse
import os
import time

import lightning
import torch


class Model(lightning.LightningModule):
    def __init__(self, width=4):
        super().__init__()
        self.save_hyperparameters()
        self.layer = torch.nn.Linear(width, 1)

    def training_step(self, batch, index):
        if self.current_epoch == 2 and os.environ["TRAINYARD_ATTEMPT"] == "1":
            raise RuntimeError("interrupted")
        time.sleep(0.2)
        loss = self.layer(batch).square().mean()
        self.log("train_loss", loss, prog_bar=True)
        return loss

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)


parser = argparse.ArgumentParser()
parser.add_argument("--ckpt_path")
trainer = lightning.Trainer(max_epochs=3, log_every_n_steps=1, logger=lightning.pytorch.loggers.CSVLogger("."))
trainer.fit(Model(), torch.utils.data.DataLoader(torch.ones(5, 4)), ckpt_path=parser.parse_args().ckpt_path)
