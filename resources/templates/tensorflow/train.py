"""A Keras classifier on Fashion-MNIST that logs for TensorBoard and goes on from its newest checkpoint."""

import argparse

from tensorflow import keras

from fashion import CLASSES, PIXELS, load
from job import OUTPUT, checkpoint_is_due, latest_checkpoint, new_checkpoint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=3)
    options = parser.parse_args()

    checkpoint, done = latest_checkpoint()
    if checkpoint:
        model = keras.models.load_model(checkpoint / "model.keras")
        print(f"Resuming after epoch {done}")
    else:
        layers = [keras.Input((PIXELS,)), keras.layers.Dense(128, "relu"), keras.layers.Dense(CLASSES, "softmax")]
        model = keras.Sequential(layers)
        model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])

    def save(epoch: int, _: object) -> None:
        if checkpoint_is_due():
            with new_checkpoint(epoch + 1) as folder:
                model.save(folder / "model.keras")

    callbacks = [keras.callbacks.TensorBoard(str(OUTPUT / "tensorboard")),
                 keras.callbacks.LambdaCallback(on_epoch_end=save)]
    model.fit(*load("train"), batch_size=128, epochs=options.epochs, initial_epoch=done, verbose=2,
              validation_data=load("t10k"), callbacks=callbacks)
    model.save(OUTPUT / "model.keras")


if __name__ == "__main__":
    main()
