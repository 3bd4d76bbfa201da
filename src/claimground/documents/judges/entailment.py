"""The entailment model, on ONNX Runtime."""

import json
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from claimground.documents.judges.deberta import Floats, build_graph, position_inputs
from claimground.documents.models import model_files, open_session, require
from claimground.errors import InputError, Unavailable

_MOST_TOKENS = 512


class Odds(NamedTuple):
    """Log odds that the premise entails the hypothesis, and that it contradicts it."""

    entails: float
    contradicts: float


class Entailment:
    def __init__(self, model: str) -> None:
        """`model` is a DeBERTa-v3 model for natural language inference, by name or folder."""
        require("onnxruntime")
        tokenizers, safetensors = map(require, ("tokenizers", "safetensors"))
        self._config = json.loads(model_files(model, "config.json")[0].read_text("utf-8"))
        labels = {name.lower(): int(at) for at, name in self._config.get("id2label", {}).items()}
        is_deberta = self._config.get("share_att_key") and "conv_kernel_size" not in self._config
        if not is_deberta or not {"entailment", "contradiction"} <= labels.keys():
            raise InputError(f"{model} is not a DeBERTa-v3 model with the three labels of NLI")
        self._labels = labels["entailment"], labels["contradiction"]
        vocabulary, tensors = model_files(model, "tokenizer.json", "model.safetensors")
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary)).compile()
            weights = safetensors.safe_open(tensors, "np")
            self._words = weights.get_tensor("deberta.embeddings.word_embeddings.weight")
        except (ValueError, TypeError, safetensors.SafetensorError) as error:
            raise Unavailable(
                f"cannot load {model}; delete {tensors.parent} if it is a damaged download"
            ) from error
        self._centre = self._words[1000:30000:10].astype(np.float32).mean(0)
        self._session = open_session(build_graph(weights, self._config))
        self.odds = lru_cache(maxsize=4096)(self._odds)
        self.word = lru_cache(maxsize=20_000)(self._word)

    def _pieces(self, text: str) -> list[int]:
        encoding = self._tokenizer.encode(
            text.encode("utf-8", "replace").decode(),
            add_special_tokens=False,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        )
        return list(encoding.ids)

    def _odds(self, premise: str, hypothesis: str) -> Odds:
        """The premise is cut to fit, and the hypothesis never."""
        opener, closer = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]"))
        claim = self._pieces(hypothesis)
        room = max(_MOST_TOKENS - len(claim) - 3, _MOST_TOKENS // 4)
        ids = [opener, *self._pieces(premise)[:room], closer, *claim, closer]
        inputs = position_inputs(len(ids), self._config)
        logits = self._session.run(None, {"words": self._words[ids].astype(np.float32), **inputs})
        row = logits[0][0]
        return Odds(
            *(float(row[at] - np.logaddexp.reduce(np.delete(row, at))) for at in self._labels)
        )

    def _word(self, word: str) -> tuple[Floats, float]:
        """A word's unit vector, and its rarity from 0 to 1. The vocabulary is in order of use."""
        pieces = self._pieces(word) or [0]
        vector = self._words[pieces].astype(np.float32).mean(0) - self._centre
        rank = pieces[0] if len(pieces) == 1 else len(self._words)
        rarity = np.clip(np.log(max(rank, 1) / 200) / np.log(100), 0.1, 1)
        return vector / np.linalg.norm(vector), float(rarity)
