"""Peers with the same encoder as ours, set up as their experts would."""

import numpy as np
import torch
from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

from benchmarks.data import FOLDER
from textsweep.compute.parallel import thread_count
from textsweep.learners.finetune import has_bfloat16
from textsweep.settings.features import ENGLISH_ENCODER, ORIGINALS

ENCODER = ORIGINALS[ENGLISH_ENCODER]
torch.set_num_threads(thread_count())


def trainer(texts, labels):
    """The usual three epochs on all weights, with batches of like length, bfloat16 and the faster attention."""
    classes, numbers = np.unique(labels, return_inverse=True)
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    model = AutoModelForSequenceClassification.from_pretrained(
        ENCODER, num_labels=len(classes), attn_implementation="eager"
    )

    def encoded(texts, **more):
        return Dataset.from_dict(dict(tokenizer(texts, truncation=True, max_length=256), **more))

    arguments = TrainingArguments(
        str(FOLDER / "trainer"),
        per_device_train_batch_size=32,
        learning_rate=2e-4,
        warmup_steps=0.1,
        train_sampling_strategy="group_by_length",
        bf16=has_bfloat16(),
        optim="adamw_torch_fused",
        use_cpu=True,
        save_strategy="no",
        logging_strategy="no",
        disable_tqdm=True,
    )
    own = Trainer(model, arguments, train_dataset=encoded(texts, label=numbers), processing_class=tokenizer)
    own.train()

    def predict(texts):
        with torch.no_grad():
            return classes[
                model.eval()(**tokenizer(texts, padding=True, return_tensors="pt")).logits.argmax(1)
            ]

    return predict


def setfit(texts, labels, seed):
    """The paper's 20 pairs of each kind a text, in one epoch. Returns `predict`."""
    import setfit

    model = setfit.SetFitModel.from_pretrained(ENCODER, model_kwargs={"attn_implementation": "eager"})
    arguments = setfit.TrainingArguments(
        str(FOLDER / "setfit"),
        batch_size=32,
        num_iterations=20,
        seed=seed,
        save_strategy="no",
        show_progress_bar=False,
    )
    rows = Dataset.from_dict({"text": texts, "label": labels})
    with torch.autocast(
        "cpu", enabled=has_bfloat16(), cache_enabled=False
    ):  # it has no such setting for a CPU
        setfit.Trainer(model, arguments, train_dataset=rows).train()
    return model.predict
