"""Grades how logs in further styles are read. Argument: the programs' folder.

Each style imitates what a public trainer prints, and is printed four times. {a}, {b} and {c} are metrics, {s} is the
step and {e} the epoch. A style reads "wrongly" if a curve has some of a metric's values, but not those four in their
order, or not at their steps.
"""

import sys
import time
from collections import Counter

from checkout import Server

ROUNDS = 4
VALUES = {"a": [2.5127, 1.9343, 1.4219, 1.1871], "b": [0.3162, 0.4873, 0.6141, 0.7049],
          "c": [3.7703, 3.2217, 2.9051, 2.6629]}
STYLES = {
    "nanoGPT": "iter {s}: loss {a}, time 41.20ms, mfu 12.10%",
    "nanoGPT's evaluation": "step {s}: train loss {a}, val loss {c}",
    "llm.c": "step {s}/400 | loss {a} (+nanz)| norm {b} (+nanz)| lr 6.00e-04 | 301.5 ms",
    "LitGPT": "Epoch 1 | iter {s} step {s} | loss train: {a}, val: {c} | iter time: 88.10 ms",
    "torchtune": "Step {s} | loss:{a} lr:2e-05 tokens_per_second_per_gpu:812.5",
    "OLMo": "[step={s}/400]\n    train/CrossEntropyLoss={a}\n    optim/total_grad_norm={b}",
    "word language model": "| epoch   1 | {s}/ 400 batches | lr 20.00 | ms/batch 15.30 | loss {a} | ppl {c}",
    "OpenNMT": "[2024-01-02 10:00:00,123 INFO] Step {s}/  400; acc: {b}; ppl: {c}; xent: {a}; lr: 0.00050;",
    "Marian": "[2024-01-02 10:00:00] Ep. 1 : Up. {s} : Sen. 9,000 : Cost {a} : Time 20.1s",
    "ESPnet": "INFO: {e}epoch results: [train] loss={a}, acc={b}, [valid] loss={c}",
    "SpeechBrain": "epoch: {e}, lr: 1.00e-03 - train loss: {a} - valid loss: {c}, valid WER: {b}",
    "Keras": "Epoch {e}/4\n100/100 - 2s - 4ms/step - accuracy: {b} - loss: {a} - val_loss: {c}",
    "PyG": "Epoch: 00{e}, Loss: {a}, Train: {b}, Val: {c}",
    "DGL": "Epoch 0000{e} | Loss {a} | Accuracy {b}",
    "Flax": "epoch:  {e}, train_loss: {a}, train_accuracy: {b}, test_loss: {c}",
    "Flax's metric writer": "I0102 10:00:00.000 logging_writer.py:48] [{s}] train_accuracy={b}, train_loss={a}",
    "TensorFlow's Estimator": "INFO:tensorflow:loss = {a}, step = {s} (0.512 sec)",
    "MXNet's Module": "INFO:root:Epoch[{e}] Train-accuracy={b}\nINFO:root:Epoch[{e}] Validation-accuracy={a}",
    "PaddleOCR": "ppocr INFO: epoch: [1/1], global_step: {s}, lr: 0.001000, loss: {a}, acc: {b}",
    "PaddleDetection": "INFO: Epoch: [0] [{s}/400] learning_rate: 0.001 loss_cls: {b} loss: {a} eta: 0:01:00",
    "detectron2": "d2.utils.events INFO:  eta: 0:10:00  iter: {s}  total_loss: {a}  loss_cls: {b}  time: 0.21",
    "DETR": "Epoch: [0]  [{s}/400]  eta: 0:02:00  lr: 0.000100  loss: {a} (9.0001)  time: 0.3000",
    "BasicSR": "INFO: [epoch:  0, iter: {s}, lr:(2.000e-04,)] [eta: 1:00:00, time (data): 0.1 (0.0)] l_pix: {a}",
    "CycleGAN": "(epoch: 1, iters: {s}, time: 0.210, data: 0.002) D_A: {b} G_A: {a} cycle_A: {c}",
    "DCGAN": "[0/1][{s}/400] Loss_D: {a} Loss_G: {c} D(x): {b}",
    "NeRF": "[TRAIN] Iter: {s} Loss: {a}  PSNR: {c}",
    "Darknet": " {s}: {a}, {c} avg loss, 0.001000 rate, 1.20 seconds, 6400 images",
    "the CIFAR tutorial": "[1, {s}] loss: {a}",
    "the quick start tutorial": "Epoch {e}\n-----\nTest Error: \n Accuracy: {b}%, Avg loss: {a} ",
    "the transfer tutorial": "Epoch {e}/4\n-----\ntrain Loss: {a} Acc: {b}\nval Loss: {c} Acc: 0.1",
    "scikit-learn's MLP": "Iteration {s}, loss = {a}",
    "XGBoost": "[{s}]\ttrain-rmse:{a}\tvalid-rmse:{c}",
    "CleanRL": "global_step={s}, episodic_return=[{a}]",
    "REINFORCE": "Episode {s}\tLast reward: {a}\tAverage reward: {c}",
    "RecBole": "INFO  epoch {e} training [time: 0.52s, train loss: {a}]",
    "Flair": "EPOCH {e} done: loss {a} - lr: 0.100000\nDEV : loss {c} - f1-score (micro avg)  {b}",
    "fastai": "{e}         {a}    {c}    {b}    00:05",
    "spaCy": "  0     {s}         {a}    {b}",
}
HEADERS = {"fastai": "epoch     train_loss  valid_loss  accuracy  time\n", "spaCy": "E    #       LOSS NER  ENTS_F\n"}
# Those that do not read right.
KNOWN = {
    **dict.fromkeys(["OLMo", "OpenNMT", "PyG", "DCGAN", "Flair"], "partly"),
    **dict.fromkeys(["LitGPT", "Marian", "BasicSR", "CycleGAN", "Darknet", "fastai", "spaCy"], "not at all"),
}


def log_of(name):
    rounds = [STYLES[name].format(s=100 * (n + 1), e=n + 1, **{key: VALUES[key][n] for key in VALUES})
              for n in range(ROUNDS)]
    return HEADERS.get(name, "") + "\n".join(rounds) + "\n"


def grade(name, curves):
    steps = [(100 if "{s}" in STYLES[name] or "100/100" in STYLES[name] else 1) * (n + 1) for n in range(ROUNDS)]
    metrics = [values for key, values in VALUES.items() if "{" + key + "}" in STYLES[name]]
    found = 0
    for values in metrics:
        touched = [curve for curve in curves if set(curve["values"]) & set(values)]
        if any((curve["steps"], curve["values"]) != (steps, values) for curve in touched):
            return "wrongly"
        found += bool(touched)
    if found == len(metrics):
        return "right"
    return "partly" if found else "not at all"


def main():
    with Server(sys.argv[1]) as server:
        client = server.start()
        grades = {}
        for number, name in enumerate(STYLES):
            spec = {"name": f"log-{number}", "command": ["printf", "%s", log_of(name)], "compute": {"cpus": 0.01}}
            job = "/jobs/" + client.must("POST", "/jobs", spec)["id"]
            while client.must("GET", job)["status"] not in ("completed", "failed"):
                time.sleep(0.01)
            curves = [{"tag": curve["tag"], "steps": [point[1] for point in curve["points"]],
                       "values": [point[2] for point in curve["points"]]}
                      for curve in client.must("GET", job + "/curves")["curves"]]
            grades[name] = grade(name, curves)
            if grades[name] != KNOWN.get(name, "right"):
                print(f"{name} reads {grades[name]}: {curves}")
    print(Counter(grades.values()))
    assert grades == {name: KNOWN.get(name, "right") for name in STYLES}


main()
