"""A worker that labels texts with an independent sentiment classifier, and remembers the labels."""

import functools
import json
from typing import Any

import torch
from harness import ROOT, serve
from transformers import AutoModelForSequenceClassification, AutoTokenizer

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
CACHE = ROOT / ".benchmarks_cache" / f"{MODEL.rpartition('/')[2]}.json"
BATCH_SIZE = 32


@functools.cache
def load() -> tuple[Any, Any]:
    """Return the tokeniser and the network."""
    network = AutoModelForSequenceClassification.from_pretrained(MODEL)
    return AutoTokenizer.from_pretrained(MODEL), network.eval()


@torch.inference_mode()
def predict(texts: list[str], threads: int) -> list[int]:
    """Return each text's label. This is not timed, so it may use several threads."""
    torch.set_num_threads(threads)
    labels = json.loads(CACHE.read_text()) if CACHE.exists() else {}
    if new := set(texts) - labels.keys():
        tokeniser, network = load()
        ordered = sorted(new, key=lambda text: (len(tokeniser.tokenize(text)), text))
        for start in range(0, len(ordered), BATCH_SIZE):
            batch = ordered[start : start + BATCH_SIZE]
            inputs = tokeniser(batch, padding=True, truncation=True, return_tensors="pt")
            labels.update(zip(batch, network(**inputs).logits.argmax(1).tolist(), strict=True))
        CACHE.parent.mkdir(exist_ok=True)
        partial = CACHE.with_suffix(".partial")
        partial.write_text(json.dumps(labels))
        partial.replace(CACHE)
    return [labels[text] for text in texts]


if __name__ == "__main__":
    serve(predict)
