"""Fine-tunes a Hugging Face model on records in the Alpaca format: `instruction`, an optional `input`, and `output`.

instruction-following  learns to write the output, given the rest
text-generation        learns to write the whole record
classification         learns the output as a label
masked-lm              learns to fill gaps in the whole record, as BERT does

With LoRA, `adapter` has the adapters alone, and `model` has them merged into the base model.
"""

import argparse
import importlib.util
from pathlib import Path
from typing import Any

import torch
import transformers

import ranks
from job import OUTPUT
from records import Record, files_below, read_records
from training import DEVICE, Task, Trainer, classification_figures, option_parser, precision_of, split

NOT_LEARNED = -100  # the label that the models leave out of their loss


def prompt_of(record: Record) -> str:
    context = f"### Input:\n{record['input']}\n\n" if record.get("input") else ""
    return f"### Instruction:\n{record['instruction']}\n\n{context}### Response:\n"


def with_adapters(model: Any, rank: int, is_classifier: bool) -> Any:
    import peft

    # A head that the base model lacks is new, and is trained whole.
    settings = peft.LoraConfig(r=rank, lora_alpha=2 * rank, lora_dropout=0.05, target_modules="all-linear",
                               task_type="SEQ_CLS" if is_classifier else None)
    return peft.get_peft_model(model, settings)


def load_model(options: argparse.Namespace, labels: list[str]) -> tuple[Any, Any]:
    name, task = options.base_model, options.task_type
    torch.manual_seed(0)
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        config = transformers.AutoConfig.from_pretrained(name)
    except OSError as error:
        raise SystemExit(f"The model {name} could not be loaded. A gated one needs the variable HF_TOKEN. "
                         + " ".join(str(error).split())) from error
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    config.pad_token_id = tokenizer.pad_token_id
    if task == "classification":
        config.id2label = dict(enumerate(labels))
        config.label2id = {label: number for number, label in enumerate(labels)}
        kind = transformers.AutoModelForSequenceClassification
    elif task == "masked-lm":
        if tokenizer.mask_token is None:
            raise SystemExit(f"{name} has no mask token, so it cannot be trained as masked-lm.")
        kind = transformers.AutoModelForMaskedLM
    else:
        config.is_decoder = True  # or BERT would see the very words that it is to predict
        kind = transformers.AutoModelForCausalLM
    # Half precision loses small updates, so it is only for frozen weights.
    precision = precision_of(options) if options.method == "lora" else torch.float32
    model = kind.from_pretrained(name, config=config, ignore_mismatched_sizes=True, torch_dtype=precision)
    if options.gradient_checkpointing == "on" or (options.gradient_checkpointing == "auto" and DEVICE.type == "cuda"):
        if model.supports_gradient_checkpointing:
            model.gradient_checkpointing_enable({"use_reentrant": False})
    if options.method == "lora":
        model = with_adapters(model, options.lora_rank, task == "classification")
    for weight in model.parameters():
        if weight.requires_grad:
            weight.data = weight.data.float()
    return model, tokenizer


def encode(record: Record, task: str, tokenizer: Any, limit: int) -> tuple[list[int], int]:
    """Gives a record's tokens, and how many of the first ones are not to be learned."""
    prompt, answer = prompt_of(record), str(record["output"])
    if task in ("classification", "masked-lm"):
        text = prompt if task == "classification" else prompt + answer
        return tokenizer(text, truncation=True, max_length=limit)["input_ids"], 0

    start = [tokenizer.bos_token_id] if tokenizer.bos_token_id is not None else []
    end = [token for token in (tokenizer.eos_token_id, tokenizer.sep_token_id) if token is not None][:1]
    question, reply = (tokenizer(text, add_special_tokens=False)["input_ids"] for text in (prompt, answer))
    # A long prompt must leave room for some of the answer, or there is nothing to learn.
    question = (start + question)[:max(limit // 2, limit - len(reply + end))]
    return (question + reply + end)[:limit], len(question) if task == "instruction-following" else 0


def main() -> None:
    parser = option_parser(__doc__)
    tasks = ["instruction-following", "text-generation", "classification", "masked-lm"]
    parser.add_argument("--task-type", choices=tasks, default=tasks[0])
    parser.add_argument("--max-length", type=int, default=512)
    parser.add_argument("--method", choices=["lora", "full"], default="lora")
    parser.add_argument("--lora-rank", type=int, default=16)
    parser.add_argument("--gradient-checkpointing", choices=["auto", "on", "off"], default="auto")
    parser.add_argument("--shard", choices=["true", "false"], default="true")
    parser.set_defaults(learning_rate=None, micro_batch_size=4)
    options = parser.parse_args()
    task = options.task_type
    if options.learning_rate is None:
        options.learning_rate = 2e-4 if options.method == "lora" else 5e-5
    if options.method == "lora" and not importlib.util.find_spec("peft"):
        raise SystemExit("LoRA needs the package peft. Add it to the environment, or set the method to full.")

    records = read_records(files_below(Path(options.data)), ["instruction", "output"], options.data_format)
    if not records:
        raise SystemExit(f"{options.data} has no JSON, CSV, Parquet or HDF5 file with instruction and output.")
    labels = sorted({str(record["output"]).strip() for record in records}) if task == "classification" else []
    model, tokenizer = load_model(options, labels)
    limit = min(options.max_length, getattr(model.config, "max_position_embeddings", options.max_length))

    def collate(chosen: list[Record], _: bool) -> dict[str, Any]:
        encoded = [encode(record, task, tokenizer, limit) for record in chosen]
        pad = torch.nn.utils.rnn.pad_sequence
        tokens = pad([torch.tensor(ids) for ids, _ in encoded], True, tokenizer.pad_token_id)
        is_real = pad([torch.ones(len(ids), dtype=torch.long) for ids, _ in encoded], True)
        is_learned = is_real.bool() & (torch.arange(tokens.shape[1]) >= torch.tensor([[skip] for _, skip in encoded]))
        if task == "masked-lm":
            luck = torch.rand(tokens.shape).masked_fill(~is_learned, 1)
            is_learned = (luck < 0.15) | (luck == luck.min())
        targets = tokens.masked_fill(~is_learned, NOT_LEARNED)
        if task == "masked-lm":
            tokens = tokens.masked_fill(is_learned, tokenizer.mask_token_id)
        if task == "classification":
            targets = torch.tensor([model.config.label2id[str(record["output"]).strip()] for record in chosen])
        return {"input_ids": tokens, "attention_mask": is_real, "labels": targets}

    def measure(batch: dict[str, Any]) -> dict[str, Any]:
        answer = model(**batch)
        return classification_figures(answer.logits, batch["labels"]) if labels else {"loss": answer.loss}

    is_sharded = options.shard == "true" and ranks.COUNT > 1
    examples = split(records, options.validation_split)
    trainer = Trainer(Task(model, *examples, collate, measure, validates_first=True, is_sharded=is_sharded), options)
    if not trainer.fit():
        return
    if is_sharded:
        model, _ = load_model(options, labels)
        model.load_state_dict(trainer.gathered, strict=False)
    if options.method == "lora":
        model.save_pretrained(OUTPUT / "adapter")
        model = model.merge_and_unload()
    for part in (model, tokenizer):
        part.save_pretrained(OUTPUT / "model")
    print(f"Saved {OUTPUT / 'model'}")


if __name__ == "__main__":
    main()
